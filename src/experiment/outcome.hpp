#pragma once

#include <memory>

#include "experiment/manifest.hpp"

namespace netfray {

/// A run's plan and records, and the tables and manifest that come of them.
class Outcome : public std::enable_shared_from_this<Outcome> {
 public:
  Outcome(Plan planned, const std::optional<std::filesystem::path>& folder, bool in_memory)
      : plan(std::move(planned)), records(plan, folder, in_memory), folder_(folder) {}

  /// When every unit has its record: makes the summaries, and writes all to the folder, if any.
  void conclude(const Resources& resources, const Team& team, double seconds);

  /// Either of these comes after that.
  Results whole() const;
  StreamedResults streamed() const;

  const Plan plan;
  Records records;

 private:
  void for_each_record(const std::function<void(const Unit&, const Record&)>& take) const;
  void summarize_and_save(const Json& manifest);

  std::optional<std::filesystem::path> folder_;
  std::unique_ptr<Tabulator> tables_;
  Tables summaries_;
  Json manifest_;
};

}  // namespace netfray
