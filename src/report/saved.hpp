#pragma once

// A results folder, read back. docs/results.md describes the files.

#include <filesystem>
#include <functional>
#include <map>

#include "netfray/config.hpp"
#include "report/folding.hpp"

namespace netfray::report {

/// A file, or one point of a model's sweep.
struct SavedNetwork {
  std::string name{};
  std::string cohort{};  ///< the name of the config's entry, where that matched many files
  std::string pool{};    ///< a subject's group, by which it is shown
  std::string model{};
  std::string file{};
  Values parameters{};
  List swept{};  ///< keys of the parameters
  List notes{};
  std::string transformed{};  ///< "randomized"
  std::int64_t realizations = 1;
  std::map<std::string, std::string> swept_cells{};  ///< by column, as the tables have them
  double peak_memory = 0;  ///< the process's, when the first of its realizations was done

  bool sweeps(std::string_view key) const;
  bool is_called(const std::string& text) const { return text == name || text == cohort; }

  /// Its name and swept values, but for the one with this key.
  std::string label(std::string_view but_for = {}) const;

  /// The same, with a subject's group in place of its name.
  std::string pooled_label(std::string_view but_for = {}) const;
};

struct Saved {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  std::filesystem::path folder{};
  Config config{};
  std::vector<SavedNetwork> networks{};
  std::string version{};
  std::string hardware{};
  double seconds = 0;
  Pairs conventions{};
  Pairs inputs{};  ///< files and their hashes

  /// In each, the first column is an index into `networks`. Beside the saved ones, "timings" has
  /// the nodes, edges, seconds and peak_memory of each realization.
  std::map<std::string, FoldedTable> tables{};
  std::map<std::string, FoldedTable> plotted{};  ///< those that are drawn in another form

  std::vector<RowView> rows(const std::string& table) const;

  /// Reads a saved table again, unfolded, and gives `take` one realization of one network at a
  /// time.
  void for_each_realization(const std::string& table,
                            const std::function<void(Table&)>& take) const;

  /// What the column "analysis" calls one of the config's, where there are several of its kind.
  std::string label_of(const Values& analysis) const;

  /// The analysis of this kind that a row came from.
  const Values& analysis(std::string_view kind, const RowView& row) const;
};

/// Throws InputError.
Saved read_saved(const std::filesystem::path& folder);

/// A number as people write it, or a list's items with commas.
std::string show(const Value& value);

}  // namespace netfray::report
