#include "experiment/tables.hpp"

#include <algorithm>
#include <utility>

namespace netfray {

Tabulator::Tabulator(const Plan& plan, const Records& records) : plan_(plan), records_(records) {
  Table sweeps;
  for (const Source& source : plan.sources) sweeps.append({source.swept.columns});
  swept_ = sweeps.columns;
  for (const auto& [name, shape] : records.shapes()) {
    std::map<std::size_t, List> in_order;
    for (const auto& [form, u] : shape.first_units) in_order[u] = form.second;
    Table all;
    for (const auto& [u, columns] : in_order) all.append(headed(plan.units[u], {columns}, true));
    columns_[name] = all.columns;
  }
}

List Tabulator::names() const {
  List names;
  for (const auto& [name, shape] : records_.shapes()) {
    names.push_back(name);
    if (shape.summarized) names.push_back(name + "_summary");
  }
  std::ranges::sort(names);
  return names;
}

// With columns in front that say whose rows they are. Every table has those of every sweep.
Table Tabulator::headed(const Unit& unit, const Table& table, bool with_realization) const {
  const Source& source = plan_.sources[unit.source];
  Table result{swept_};
  result.append(source.swept);
  Table::Row head = std::exchange(result.rows, {}).front();
  result.columns.emplace(result.columns.begin(), "network");
  head.emplace(head.begin(), source.name);
  const auto add = [&](const char* column, Cell cell) {
    result.columns.emplace_back(column);
    head.push_back(std::move(cell));
  };
  if (with_realization) add("realization", whole(unit.realization + 1));
  if (!unit.analysis->label.empty()) add("analysis", unit.analysis->label);
  result.columns.insert(result.columns.end(), table.columns.begin(), table.columns.end());
  for (const Table::Row& row : table.rows) {
    Table::Row& added = result.rows.emplace_back(head);
    added.insert(added.end(), row.begin(), row.end());
  }
  return result;
}

Table Tabulator::tidy(const Unit& unit, const ResultRows& rows) const {
  Table own = headed(unit, rows.table, true);
  Table aligned{columns_.at(rows.name)};
  if (own.columns == aligned.columns) return own;
  aligned.append(own);
  return aligned;
}

void Tabulator::summarize(const Unit& unit, const Record& record) {
  if (unit.source != source_) close_summaries();
  source_ = unit.source;
  for (const auto& [name, table, keys] : record.output.tables) {
    if (!keys) continue;
    open_.try_emplace({unit.analysis, name}, find_table(name).second, *keys)
        .first->second.add(table);
  }
}

void Tabulator::close_summaries() {
  for (const auto& [whose, summary] : std::exchange(open_, {})) {
    summaries_[whose.second + "_summary"].append(
        headed({.source = source_, .analysis = whose.first}, summary.table(), false));
  }
}

Tables Tabulator::summaries() {
  close_summaries();
  return std::move(summaries_);
}

}  // namespace netfray
