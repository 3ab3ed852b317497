#include "experiment/tables.hpp"

#include <algorithm>
#include <utility>

namespace netfray {
namespace {

// Of a table of one row.
void drop_columns(Table& head, const std::function<bool(const std::string&)>& is_dropped) {
  for (auto c = std::ssize(head.columns); c-- > 0;) {
    if (!is_dropped(head.columns[c])) continue;
    head.columns.erase(head.columns.begin() + c);
    head.rows[0].erase(head.rows[0].begin() + c);
  }
}

List keys_of(const ResultRows& rows) {
  List keys = rows.keys.value_or(find_table(rows.name).second.keys);
  std::erase_if(keys, [&](const std::string& key) { return !rows.table.find(key); });
  return keys;
}

}  // namespace

List derived_tables(const Source& source, const ResultRows& rows) {
  const bool pooled = !source.cohort.empty();
  const bool of_subject =
      (pooled || source.densities > 1) && find_table(rows.name).second.of_subject;
  List endings;
  if (rows.keys || (pooled && of_subject)) endings.emplace_back(kSummary);
  if (rows.keys && pooled) endings.emplace_back(kSubjectSummary);
  if (of_subject && source.densities > 1) endings.emplace_back(kAreas);
  if (of_subject && source.densities > 1 && pooled) endings.emplace_back(kAreaSummary);
  return endings;
}

Tabulator::Tabulator(const Plan& plan, const Records& records) : plan_(plan), records_(records) {
  Table labels;
  Table sweeps;
  for (const Source& source : plan.sources) {
    labels.append({source.labels.columns});
    sweeps.append({source.swept.columns});
  }
  labels_ = labels.columns;
  swept_ = sweeps.columns;
  for (const auto& [name, shape] : records.shapes()) {
    std::map<std::size_t, List> in_order;
    for (const auto& [form, u] : shape.first_units) in_order[u] = form.second;
    Table all;
    for (const auto& [u, columns] : in_order)
      own_columns_[name].insert(columns.begin(), columns.end());
    for (const auto& [u, columns] : in_order) {
      const Unit& unit = plan.units[u];
      all.append(headed(name, head_of(plan.sources[unit.source], *unit.analysis, 0), {columns}));
    }
    columns_[name] = all.columns;
  }
}

List Tabulator::names() const {
  List names;
  for (const auto& [name, shape] : records_.shapes()) {
    names.push_back(name);
    for (const std::string& ending : shape.derived) names.push_back(name + ending);
  }
  std::ranges::sort(names);
  return names;
}

// Every table has the columns of every cohort and sweep.
Table Tabulator::head_of(const Source& source, const Analysis& analysis,
                         std::optional<Count> realization) const {
  Table head{{"network"}, {{source.name}}};
  const auto add = [&](const std::string& column, const Cell& cell) {
    head.columns.push_back(column);
    head.rows[0].push_back(cell);
  };
  for (const auto& [columns, own] :
       {std::tie(labels_, source.labels), std::tie(swept_, source.swept)}) {
    for (const std::string& column : columns) {
      const std::optional<std::size_t> place = own.find(column);
      add(column, place ? own.rows[0][*place] : Cell());
    }
  }
  if (realization) add("realization", whole(*realization + 1));
  if (!analysis.label.empty()) add("analysis", analysis.label);
  return head;
}

Table Tabulator::headed(const std::string& name, Table head, const Table& table) const {
  const Table::Row cells = std::exchange(head.rows, {}).front();
  for (std::string& column :
       std::span(head.columns).first(std::min(head.columns.size(), labels_.size() + 1))) {
    if (own_columns_.at(name).contains(column)) column.insert(0, "subject_");
  }
  head.columns.insert(head.columns.end(), table.columns.begin(), table.columns.end());
  for (const Table::Row& row : table.rows) {
    Table::Row& added = head.rows.emplace_back(cells);
    added.insert(added.end(), row.begin(), row.end());
  }
  return head;
}

Table Tabulator::tidy(const Unit& unit, const ResultRows& rows) const {
  Table own = headed(
      rows.name, head_of(plan_.sources[unit.source], *unit.analysis, unit.realization), rows.table);
  Table aligned{columns_.at(rows.name)};
  if (own.columns == aligned.columns) return own;
  aligned.append(own);
  return aligned;
}

void Tabulator::summarize(const Unit& unit, const Record& record) {
  if (&plan_.sources[unit.source] != source_) close_source();
  source_ = &plan_.sources[unit.source];
  for (const ResultRows& rows : record.output.tables) {
    auto open = open_.find({unit.analysis, rows.name});
    if (open == open_.end()) {
      const List keys = keys_of(rows);
      const Open first{{find_table(rows.name).second, keys}, keys, derived_tables(*source_, rows)};
      open = open_.emplace(Whose(unit.analysis, rows.name), first).first;
    }
    if (!open->second.derived.empty()) open->second.summary.add(rows.table);
  }
}

void Tabulator::pool(const std::string& name, Table head, const Whose& whose, const List& keys,
                     const Table& rows) {
  head.rows[0].front() = source_->cohort;
  drop_columns(head, [&](const std::string& column) {
    return column != "group" && std::ranges::count(labels_, column) > 0;
  });
  const auto [place, is_new] = pool_places_.try_emplace({name, head.rows[0]}, pools_.size());
  if (is_new)
    pools_.push_back(
        {name, whose.second, std::move(head), {find_table(whose.second).second, keys}});
  pools_[place->second].summary.add(rows);
}

// A subject counts once in its group, by its mean over the realizations.
void Tabulator::close_source() {
  for (const auto& [whose, open] : std::exchange(open_, {})) {
    const auto has = [&derived = open.derived](const char* ending) {
      return std::ranges::count(derived, ending) > 0;
    };
    const std::string& name = whose.second;
    const Table head = head_of(*source_, *whose.first);
    const bool pooled = !source_->cohort.empty();
    if (const char* own = pooled ? kSubjectSummary : kSummary; has(own))
      summaries_[name + own].append(headed(name, head, open.summary.table()));
    if (pooled && has(kSummary))
      pool(name + kSummary, head, whose, open.keys, open.summary.means());
    if (!has(kAreas)) continue;
    Curve& curve = curves_.try_emplace(whose, Curve{open.keys}).first->second;
    curve.by_density.emplace_back(source_->transform_values.real("density"), open.summary.means());
  }
  if (!curves_.empty() && curves_.begin()->second.by_density.size() == source_->densities)
    close_curves();
}

// A subject's densities follow each other.
void Tabulator::close_curves() {
  for (const auto& [whose, curve] : std::exchange(curves_, {})) {
    const std::string& name = whose.second;
    Table head = head_of(*source_, *whose.first);
    drop_columns(head, [](const std::string& column) { return column == "density"; });
    const Table areas = areas_under(find_table(name).second, curve.keys, curve.by_density);
    summaries_[name + kAreas].append(headed(name, head, areas));
    if (!source_->cohort.empty()) pool(name + kAreaSummary, head, whose, curve.keys, areas);
  }
}

Tables Tabulator::summaries() {
  close_source();
  for (const Pool& pool : pools_)
    summaries_[pool.name].append(headed(pool.tidy_name, pool.head, pool.summary.table()));
  return std::move(summaries_);
}

}  // namespace netfray
