#include <tuple>

#include "experiment/outcome.hpp"
#include "results/output.hpp"

namespace netfray {
namespace {

// The table, with columns in front that are the same in every row.
Table headed(const Table& head, const Table& table) {
  Table result{head.columns};
  result.columns.insert(result.columns.end(), table.columns.begin(), table.columns.end());
  for (const Table::Row& row : table.rows) {
    Table::Row& added = result.rows.emplace_back(head.rows[0]);
    added.insert(added.end(), row.begin(), row.end());
  }
  return result;
}

// Whose rows they are. Every table has the columns of every sweep.
Table owner(const Plan& plan, const List& swept, const Unit& unit, bool with_realization) {
  Table head{swept};
  head.append(plan.sources[unit.source].swept);
  head = headed({{"network"}, {{plan.sources[unit.source].name}}}, head);
  const auto add = [&](const char* column, Cell cell) {
    head.columns.emplace_back(column);
    head.rows[0].push_back(std::move(cell));
  };
  if (with_realization) add("realization", whole(unit.realization + 1));
  if (!unit.analysis->label.empty()) add("analysis", unit.analysis->label);
  return head;
}

}  // namespace

decltype(Results::tables) gather_tables(const Plan& plan, std::span<const Record> records) {
  Table sweeps;
  for (const Source& source : plan.sources) sweeps.append({source.swept.columns});

  struct Repeats {
    const Unit* first;
    List keys;
    Table rows{};
  };
  std::map<std::tuple<std::size_t, const Analysis*, std::string>, Repeats> repeats;
  decltype(Results::tables) tables;
  for (std::size_t u = 0; u < plan.units.size(); ++u) {
    const Unit& unit = plan.units[u];
    for (const auto& [name, table, keys] : records[u].output.tables) {
      tables[name].append(headed(owner(plan, sweeps.columns, unit, true), table));
      if (!keys) continue;
      repeats.try_emplace({unit.source, unit.analysis, name}, Repeats{&unit, *keys})
          .first->second.rows.append(table);
    }
  }
  for (const auto& [place, group] : repeats) {
    tables[std::get<std::string>(place) + "_summary"].append(
        headed(owner(plan, sweeps.columns, *group.first, false),
               summarize(group.rows, find_table(std::get<std::string>(place)).second, group.keys)));
  }
  return tables;
}

}  // namespace netfray
