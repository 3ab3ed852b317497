#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "experiment/plan.hpp"
#include "results/spool.hpp"

namespace netfray {

/// The finished units of a run. Only those of first realizations stay in memory; the others are
/// read back from the results folder, or else from a temporary file. Threads may share it.
class Records {
 public:
  /// What is known of a table before its rows are read.
  struct Shape {
    /// By the first unit that has each of an analysis's lists of columns.
    std::map<std::pair<const Analysis*, List>, std::size_t> first_units{};
    std::size_t rows = 0;
    std::set<std::string> derived{};  ///< see derived_tables()
  };
  using Take = std::function<void(const Record&)>;

  /// With `in_memory`, for a caller who will hold every row anyway, nothing is put aside.
  Records(const Plan& plan, std::optional<std::filesystem::path> folder, bool in_memory);

  /// `saved` says that this process can load it from the folder.
  void keep(std::size_t u, Record record, bool saved);

  bool has(std::size_t u) const { return places_[u] != kUnfinished; }

  /// Not while another thread keeps records.
  void read(std::size_t u, const Take& take) const;

  const std::map<std::string, Shape>& shapes() const { return shapes_; }

 private:
  static constexpr long kUnfinished = -1;
  static constexpr long kInMemory = -2;
  static constexpr long kInFolder = -3;

  const Plan& plan_;
  std::optional<std::filesystem::path> folder_;
  bool in_memory_;
  std::mutex mutex_;
  std::vector<long> places_;  // one of those, or a place in the spool
  std::map<std::size_t, Record> held_;
  std::optional<Spool> spool_;
  std::map<std::string, Shape> shapes_;
};

}  // namespace netfray
