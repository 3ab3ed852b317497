#pragma once

// From the records of units to a run's tables, a unit's rows at a time.

#include "experiment/records.hpp"
#include "netfray/experiment.hpp"
#include "results/summary.hpp"

namespace netfray {

using Tables = decltype(Results::tables);

/// What may follow a tidy table's name in that of a table made from it.
inline constexpr const char* kSummary = "_summary";  ///< over realizations, or a cohort's subjects
inline constexpr const char* kSubjectSummary = "_subject_summary";  ///< then over realizations
inline constexpr const char* kAreas = "_auc";
inline constexpr const char* kAreaSummary = "_auc_summary";

/// Those that these rows of this network go into.
List derived_tables(const Source& source, const ResultRows& rows);

/// The tidy tables, and those that are made from them.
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
  using Whose = std::pair<const Analysis*, std::string>;  // and the tidy table's name

  struct Open {
    Summary summary;
    List keys;
    List derived;
  };

  struct Curve {
    List keys{};
    std::vector<std::pair<double, Table>> by_density{};
  };

  struct Pool {
    std::string name;
    std::string tidy_name;
    Table head;
    Summary summary;
  };

  // One row that says whose some rows are.
  Table head_of(const Source& source, const Analysis& analysis,
                std::optional<Count> realization = {}) const;
  // With that in front of each row. A label that is also a column of the tidy table gets a prefix.
  Table headed(const std::string& name, Table head, const Table& table) const;
  void pool(const std::string& name, Table head, const Whose& whose, const List& keys,
            const Table& rows);
  void close_source();
  void close_curves();

  const Plan& plan_;
  const Records& records_;
  List labels_;
  List swept_;
  std::map<std::string, List> columns_;
  std::map<std::string, std::set<std::string>> own_columns_;
  const Source* source_ = nullptr;  // whose summaries are open
  std::map<Whose, Open> open_;
  std::map<Whose, Curve> curves_;
  std::vector<Pool> pools_;
  std::map<std::pair<std::string, Table::Row>, std::size_t> pool_places_;
  Tables summaries_;
};

}  // namespace netfray
