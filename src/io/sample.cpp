#include "io/sample.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "io/words.hpp"
#include "netfray/error.hpp"

namespace netfray::io {

std::size_t SampleRow::filled() const { return cells.size() - std::ranges::count(cells, ""); }

std::size_t SampleRow::numbers() const {
  return std::ranges::count_if(cells, [](auto& cell) { return loose_number(cell).has_value(); });
}

std::vector<SampleRow> take_sample(const Input& input, Place start, const Dialect& dialect,
                                   std::size_t most) {
  constexpr std::size_t kMostCells = 100'000;
  std::vector<SampleRow> sample;
  RowReader rows(input, start, dialect);
  for (std::size_t cells = 0;
       sample.size() < most && (cells < kMostCells || sample.size() < 4) && rows.next();) {
    sample.push_back({rows.place(), rows.line(), {rows.cells().begin(), rows.cells().end()}});
    cells += rows.cells().size();
  }
  return sample;
}

SampleRow try_row(const Input& input, Place place, char separator) {
  // A quote left open would take in the lines below, again for each such row.
  std::string_view rest = input.text().substr(place);
  if (std::ranges::count(take_line(rest), '"') % 2 == 1) return {};
  try {
    const std::vector<SampleRow> rows = take_sample(input, place, {separator, Comments::none}, 1);
    return rows.empty() ? SampleRow{} : rows[0];
  } catch (const InputError&) {
    return {};
  }
}

std::size_t usual_width(Sample rows) {
  std::map<std::size_t, std::size_t> times{{0, 0}};
  std::size_t usual = 0;
  for (const SampleRow& row : rows) {
    if (++times[row.cells.size()] >= times[usual]) usual = row.cells.size();
  }
  return usual;
}

ColumnContents contents(Sample rows, std::size_t column) {
  ColumnContents found;
  std::vector<std::string> cells;
  for (const SampleRow& row : rows) {
    if (cells.emplace_back(row[column]).empty()) continue;
    found.values.insert(row[column]);
    const std::optional<double> value = loose_number(row[column]);
    if (value || !is_missing(row[column])) ++(value ? found.numbers : found.words);
    found.fractions |= value && *value != std::floor(*value);
  }
  found.distinct = found.values.size() == rows.size();
  found.serial = is_serial(cells);
  return found;
}

bool is_serial(std::span<const std::string> cells) {
  Count next = !cells.empty() && parse_count(cells[0]) == 1 ? 1 : 0;
  const auto counts = [&](const std::string& cell) { return parse_count(cell) == next++; };
  return !cells.empty() && std::ranges::all_of(cells, counts);
}

bool occurs(std::string_view cell, Sample rows, std::size_t first, std::size_t second) {
  return !cell.empty() && std::ranges::any_of(rows, [&](const SampleRow& row) {
    return row[first] == cell || row[second] == cell;
  });
}

Overlap overlap(Sample rows, std::size_t first, std::size_t second) {
  const auto left = contents(rows, first).values;
  const auto right = contents(rows, second).values;
  const std::size_t shared =
      std::ranges::count_if(left, [&](std::string_view value) { return right.contains(value); });
  const std::size_t all = std::max<std::size_t>(left.size() + right.size() - shared, 1);
  return {shared, static_cast<double>(shared) / static_cast<double>(all)};
}

}  // namespace netfray::io
