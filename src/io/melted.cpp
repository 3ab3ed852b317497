// A matrix melted into a row for each cell, as R's melt and pandas' stack leave it.

#include <set>
#include <utility>

#include "io/network_table.hpp"
#include "io/words.hpp"

namespace netfray::io {

std::optional<TableReading> as_melted_matrix(const NetworkTable& table) {
  const std::size_t first = table.first + (table.indexed && table.width > table.first + 3 ? 1 : 0);
  std::size_t value = first;
  while (value < table.width && !is_one_of(lowercase(table.heading(value)), {"value", "freq"}))
    ++value;
  const bool named = value < table.width;
  if (!named) value = first + 2;
  if (named ? table.width < first + 3 : table.width != first + 3) return std::nullopt;
  const std::size_t u = first + (value == first ? 1 : 0);
  const std::size_t v = u + 1;
  const auto is_gap = [&](const SampleRow& row) {
    return row[u] != row[v] && row.cells.size() > value && matrix_value(row[value]) == 0;
  };
  const auto is_word = [&](const SampleRow& row) { return !matrix_value(row[value]); };
  const Sample rows = table.sample;
  const std::size_t gaps = std::ranges::count_if(rows, is_gap);
  if (gaps == 0 || rows.size() < 3 || value == v || is_time(lowercase(table.heading(value))) ||
      std::cmp_greater(2 * std::ranges::count_if(rows, is_word), rows.size()) ||
      (table.header ? labels_agree(*table.header, rows, table.first)
                    : rows.size() == 3 && contents(rows, u).numeric())) {
    return std::nullopt;
  }

  // Every pair has its row, but for those that the sample's end cuts off.
  std::set<std::pair<std::string_view, std::string_view>> cells;
  std::size_t pairs = 0;
  for (const SampleRow& row : rows) {
    if (!cells.emplace(row[u], row[v]).second) return std::nullopt;
    pairs += cells.contains({row[v], row[u]}) ? 0 : 1;
  }
  const std::size_t left = contents(rows, u).values.size();
  const std::size_t right = contents(rows, v).values.size();
  const std::size_t shared = overlap(rows, u, v).shared;
  const std::size_t cut = table.goes_on ? std::max(left, right) : 0;
  if (pairs + cut < left * right - shared * (shared + 1) / 2) return std::nullopt;
  if (left + right - shared < 3) return std::nullopt;
  if (std::min(left, right) == 1 && (cut == 0 || 2 * gaps < rows.size())) return std::nullopt;

  const bool plain = named || table.options.is("weights", "strength");
  return TableReading{"a melted matrix", plain ? "" : "its rows of 0 are no edges",
                      [&table, value](Builder& builder) { read_edge_list(builder, table, value); }};
}

}  // namespace netfray::io
