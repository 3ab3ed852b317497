#include "netfray/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "netfray/parameters.hpp"

namespace netfray {
namespace {

// Apostrophes in front are passed over, so that guarding can always be undone.
bool needs_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && first == text.find_first_of("=+-@") &&
         !parse_number(text);
}

}  // namespace

std::optional<double> number(const Cell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&cell)) return *real;
  return std::nullopt;
}

std::string to_text(const Cell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return fmt::to_string(*whole);
  if (const auto* real = std::get_if<double>(&cell)) return fmt::to_string(*real);
  if (const auto* text = std::get_if<std::string>(&cell)) return *text;
  return {};
}

std::optional<std::size_t> Table::find(std::string_view column) const {
  const auto found = std::ranges::find(columns, column);
  return found == columns.end() ? std::nullopt : std::optional(found - columns.begin());
}

std::vector<Cell> Table::column(std::string_view name) const {
  const std::optional<std::size_t> place = find(name);
  if (!place)
    refuse_unknown("column", name, std::vector<std::string_view>(columns.begin(), columns.end()));
  std::vector<Cell> cells;
  cells.reserve(rows.size());
  for (const Row& row : rows) cells.push_back(row.at(*place));
  return cells;
}

void Table::append(const Table& other) {
  const std::size_t width = columns.size();
  std::vector<std::size_t> places;
  for (const std::string& column : other.columns) {
    places.push_back(find(column).value_or(columns.size()));
    if (places.back() == columns.size()) columns.push_back(column);
  }
  if (columns.size() > width) {
    for (Row& row : rows) row.resize(columns.size());
  }
  for (const Row& row : other.rows) {
    Row& added = rows.emplace_back(columns.size());
    for (std::size_t i = 0; i < row.size(); ++i) added[places[i]] = row[i];
  }
}

std::string csv_field(std::string_view text) {
  std::string field = needs_guard(text) ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  // Spreadsheets may also split at semicolons and tabs, and readers trim unquoted spaces.
  const bool plain = text.find_first_of(",;\t\"\r\n") == std::string_view::npos &&
                     !text.starts_with(' ') && !text.ends_with(' ');
  return plain ? field : '"' + field + '"';
}

std::string_view unguarded(std::string_view field) {
  return field.starts_with('\'') && needs_guard(field) ? field.substr(1) : field;
}

std::string to_csv(const Table& table) {
  std::string csv;
  const auto add_line = [&](const Table::Row& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (i > 0) csv += ',';
      const auto* text = std::get_if<std::string>(&row[i]);
      csv += text != nullptr ? csv_field(*text) : to_text(row[i]);
    }
    csv += '\n';
  };
  add_line({table.columns.begin(), table.columns.end()});
  for (const Table::Row& row : table.rows) add_line(row);
  return csv;
}

}  // namespace netfray
