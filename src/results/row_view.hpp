#pragma once

#include "netfray/table.hpp"

namespace netfray {

/// A row of a saved table, whose first cell numbers its network.
struct RowView {
  const Table* table;
  const Table::Row* cells;

  std::size_t network() const { return std::get<std::int64_t>(cells->front()); }

  std::optional<double> real(std::string_view column) const {
    const std::optional<std::size_t> place = table->find(column);
    return place ? number((*cells)[*place]) : std::nullopt;
  }

  /// Empty if there is no such column.
  std::string text(std::string_view column) const {
    const std::optional<std::size_t> place = table->find(column);
    return place ? to_text((*cells)[*place]) : "";
  }

  /// The network, realization and analysis.
  Table::Row owner() const {
    return {cells->front(), real("realization").value_or(1), text("analysis")};
  }
};

inline std::vector<RowView> rows_of(const Table& table) {
  std::vector<RowView> rows;
  rows.reserve(table.rows.size());
  for (const Table::Row& cells : table.rows) rows.push_back({&table, &cells});
  return rows;
}

}  // namespace netfray
