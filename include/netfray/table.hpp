#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace netfray {

/// std::monostate is an undefined value: an empty cell in CSV, null in JSON.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string>;

/// The cell's number, if it holds one.
std::optional<double> number(const Cell& cell);

/// Reals get the fewest digits that read back as the same double.
std::string to_text(const Cell& cell);

struct Table {
  using Row = std::vector<Cell>;
  std::vector<std::string> columns{};
  std::vector<Row> rows{};

  std::optional<std::size_t> find(std::string_view column) const;

  /// Throws InputError, naming the nearest column.
  std::vector<Cell> column(std::string_view name) const;

  /// Adds the other's rows, matching columns by name. A column that only one has is undefined in
  /// the other's rows.
  void append(const Table& other);

  bool operator==(const Table&) const = default;
};

/// One CSV field. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_field(std::string_view text);

/// Takes that apostrophe off a field that has been read.
std::string_view unguarded(std::string_view field);

std::string to_csv(const Table& table);

/// An array with an object for each row.
std::string to_json(const Table& table);

}  // namespace netfray
