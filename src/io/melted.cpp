// A matrix melted into a row for each cell, as R's melt and pandas' stack leave it.

#include <set>

#include "io/network_table.hpp"
#include "io/words.hpp"

namespace netfray::io {

std::optional<Reading> as_melted_matrix(const NetworkTable& table) {
  const std::size_t u = table.first + (table.indexed && table.width == table.first + 4 ? 1 : 0);
  const std::string heading = lowercase(table.heading(u + 2));
  const auto is_gap = [&](const SampleRow& row) {
    return row[u] != row[u + 1] && row.cells.size() > u + 2 && matrix_value(row[u + 2]) == 0;
  };
  const Sample rows = table.sample;
  const std::size_t gaps = std::ranges::count_if(rows, is_gap);
  if (table.width != u + 3 || gaps == 0 || rows.size() < 3 || is_time(heading)) return std::nullopt;
  if (!matrix_value(rows[0][u + 2]) || !matrix_value(rows.back()[u + 2])) return std::nullopt;
  if (table.header && labels_agree(*table.header, rows, table.first)) return std::nullopt;
  if (!table.header && rows.size() == 3 && contents(rows, u).numeric()) return std::nullopt;

  // Every pair has its row, but for those that the sample's end cuts off.
  std::set<std::pair<std::string_view, std::string_view>> cells;
  std::size_t pairs = 0;
  for (const SampleRow& row : rows) {
    if (!cells.emplace(row[u], row[u + 1]).second) return std::nullopt;
    pairs += cells.contains({row[u + 1], row[u]}) ? 0 : 1;
  }
  const std::size_t left = contents(rows, u).values.size();
  const std::size_t right = contents(rows, u + 1).values.size();
  const std::size_t shared = overlap(rows, u, u + 1).shared;
  const std::size_t cut = table.goes_on ? std::max(left, right) : 0;
  if (pairs + cut < left * right - shared * (shared + 1) / 2) return std::nullopt;
  if (left + right - shared < 3) return std::nullopt;
  if (std::min(left, right) == 1 && (cut == 0 || 2 * gaps < rows.size())) return std::nullopt;

  const bool plain =
      is_one_of(heading, {"value", "freq"}) || table.options.is("weights", "strength");
  return Reading{"a melted matrix", plain ? "" : "its rows of 0 are no edges",
                 [&table](Builder& builder) { read_edge_list(builder, table, true); }};
}

}  // namespace netfray::io
