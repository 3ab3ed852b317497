#include <algorithm>

#include "core/moments.hpp"
#include "results/output.hpp"

namespace netfray {
namespace {

Moments moments(std::span<const Table::Row* const> rows, std::size_t column) {
  Moments result;
  for (const Table::Row* row : rows) result.add(number((*row)[column]));
  return result;
}

Cell commonest(std::span<const Table::Row* const> rows, std::size_t column) {
  std::map<Cell, int> votes;
  const Cell* best = &(*rows.front())[column];
  for (const Table::Row* row : rows) {
    const int own = ++votes[(*row)[column]];
    if (own > votes[*best]) best = &(*row)[column];
  }
  return *best;
}

}  // namespace

Table summarize(const Table& table, const TableSchema& schema, const List& keys) {
  std::map<Table::Row, std::size_t> places;
  std::vector<std::vector<const Table::Row*>> groups;
  for (const Table::Row& row : table.rows) {
    Table::Row key;
    for (const std::string& column : keys) key.push_back(row[*table.find(column)]);
    const auto [place, is_new] = places.try_emplace(std::move(key), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&row);
  }

  Table labels{.rows = std::vector<Table::Row>(groups.size())};
  Table figures = labels;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    const std::string& name = table.columns[c];
    const bool is_key = std::ranges::count(keys, name) > 0;
    const bool is_step = std::ranges::count(schema.keys, name) > 0;
    const bool is_text = std::ranges::count(schema.texts, name) > 0;
    Table& into = is_key || is_step ? labels : figures;
    const List added = is_key || is_step || is_text
                           ? List{name}
                           : List{name + "_mean", name + "_sd", name + "_count"};
    into.columns.insert(into.columns.end(), added.begin(), added.end());
    for (std::size_t g = 0; g < groups.size(); ++g) {
      Table::Row& row = into.rows[g];
      const Moments all = moments(groups[g], c);
      if (is_key || is_text || (is_step && all.squares == 0)) {
        row.push_back(commonest(groups[g], c));
      } else if (is_step) {
        row.emplace_back(all.mean);
      } else {
        row.insert(row.end(), {all.count > 0 ? Cell(all.mean) : Cell(),
                               all.count > 1 ? Cell(all.sd()) : Cell(), whole(all.count)});
      }
    }
  }
  labels.columns.insert(labels.columns.end(), figures.columns.begin(), figures.columns.end());
  for (std::size_t g = 0; g < groups.size(); ++g)
    std::ranges::move(figures.rows[g], std::back_inserter(labels.rows[g]));
  return labels;
}

}  // namespace netfray
