#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/moments.hpp"
#include "netfray/analyses.hpp"
#include "netfray/table.hpp"

namespace netfray {

/// Rows for one of the result tables, less the columns that say whose they are.
struct ResultRows {
  ResultRows() = default;
  ResultRows(const TableSchema& schema, Table rows)
      : name(schema.name),
        table(std::move(rows)),
        keys(schema.summarized ? std::optional(schema.keys) : std::nullopt) {}

  std::string name;
  Table table;
  std::optional<List> keys;  ///< what the summary groups by, if there is one
};

/// What a unit gives.
struct Output {
  std::vector<ResultRows> tables{};
  std::map<std::string, std::string> files{};
  List notes{};
};

/// The last column of a table whose numbers may depend on directions and lengths.
inline constexpr const char* kPathsColumn = "paths";

/// Adds that column, which says whether each was followed, and whether a demand was.
inline void add_paths(Table& table, bool directed, bool lengths, bool trips = false) {
  table.columns.emplace_back(kPathsColumn);
  const Cell paths = std::string(directed ? "directed" : "undirected") + (trips ? " trip" : "") +
                     (lengths ? " lengths" : " hops");
  for (Table::Row& row : table.rows) row.push_back(paths);
}

inline Cell whole(std::uint64_t value) { return static_cast<std::int64_t>(value); }

template <class Number>
Cell maybe(const std::optional<Number>& value) {
  if (!value) return {};
  if constexpr (std::is_integral_v<Number>) return whole(*value);
  return static_cast<double>(*value);
}

/// A finished unit.
struct Record {
  Output output{};
  /// For the manifest, as JSON: the drawn network's facts, and how long it all took.
  std::string log{};
  List revisions{};  ///< its task's
};

/// As CBOR, which keeps every bit of a real and every byte of a name.
std::string encode(const Record& record);
Record decode(std::string_view bytes);

/// What the means in a row lack, where it stands for the rows of several realizations.
struct Spread {
  std::size_t rows = 1;
  std::vector<double> squares{};  ///< of each column's deviations; empty for one row
};

/// A row of a saved table, whose first cell numbers its network.
struct RowView {
  const Table* table;
  const Table::Row* cells;
  const Spread* spread = nullptr;

  /// The rows that it stands for.
  std::size_t count() const { return spread == nullptr ? 1 : spread->rows; }

  std::size_t network() const { return std::get<std::int64_t>(cells->front()); }

  std::optional<double> real(std::string_view column) const {
    const std::optional<std::size_t> place = table->find(column);
    return place ? number((*cells)[*place]) : std::nullopt;
  }

  Moments moments(std::string_view column) const {
    const std::optional<double> mean = real(column);
    if (!mean) return {};
    return {count(), *mean, count() == 1 ? 0 : spread->squares[*table->find(column)]};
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
