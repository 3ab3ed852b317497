#pragma once

// From the records of units to a run's tables, a unit's rows at a time.

#include "experiment/records.hpp"
#include "netfray/experiment.hpp"
#include "results/summary.hpp"

namespace netfray {

using Tables = decltype(Results::tables);

/// The tidy tables, and a NAME_summary of each that has one.
class Tabulator {
 public:
  /// Takes a record for each unit.
  Tabulator(const Plan& plan, const Records& records);

  /// Of the tidy tables.
  const std::map<std::string, List>& columns() const { return columns_; }

  /// Of them all, in order.
  List names() const;

  /// A unit's rows, as they stand in their tidy table.
  Table tidy(const Unit& unit, const ResultRows& rows) const;

  /// Call for each unit, in order, and then summaries() once.
  void summarize(const Unit& unit, const Record& record);
  Tables summaries();

 private:
  Table headed(const Unit& unit, const Table& table, bool with_realization) const;
  void close_summaries();

  const Plan& plan_;
  const Records& records_;
  List swept_;
  std::map<std::string, List> columns_;
  std::size_t source_ = 0;  // whose summaries are open
  std::map<std::pair<const Analysis*, std::string>, Summary> open_;
  Tables summaries_;
};

}  // namespace netfray
