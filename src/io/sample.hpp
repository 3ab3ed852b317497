#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "io/row_reader.hpp"

namespace netfray::io {

struct SampleRow {
  Place place = 0;
  std::string_view line{};
  std::vector<std::string> cells{};

  /// Empty past the row's end.
  std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
  std::size_t filled() const;   ///< the cells that are not blank
  std::size_t numbers() const;  ///< those that are numbers, under either decimal mark
};

/// The first rows of a table, from which all that is guessed of it is told.
using Sample = std::span<const SampleRow>;

inline constexpr std::size_t kSampleRows = 2000;

/// Up to `most` rows; fewer if they are very wide.
std::vector<SampleRow> take_sample(const Input& input, Place start, const Dialect& dialect,
                                   std::size_t most);

/// The row that begins here, even if it is a comment; with no cells if it cannot be split.
SampleRow try_row(const Input& input, Place place, char separator);

/// The number of cells that most rows have.
std::size_t usual_width(Sample rows);

/// What a column of the sample holds.
struct ColumnContents {
  std::unordered_set<std::string_view> values{};  ///< but for the blank
  std::size_t numbers = 0;
  std::size_t words = 0;  ///< NA and the like are neither
  bool fractions = false;
  bool distinct = false;
  bool serial = false;  ///< it counts the rows

  bool blank() const { return values.empty(); }
  bool numeric() const { return numbers > 0 && words == 0; }
  /// One odd cell does not change what a column is for; it is refused on its own line.
  bool mostly_numeric() const { return numbers > words; }
  bool text() const { return numbers == 0 && !blank(); }
};
ColumnContents contents(Sample rows, std::size_t column);

/// Whether the cells count up from 0 or from 1.
bool is_serial(std::span<const std::string> cells);

/// Whether the cell's text is in either column.
bool occurs(std::string_view cell, Sample rows, std::size_t first, std::size_t second);

/// How alike two columns' sets of values are. The two ends of edges have many in common.
struct Overlap {
  std::size_t shared = 0;
  double share = 0;  ///< of all their values
};
Overlap overlap(Sample rows, std::size_t first, std::size_t second);

}  // namespace netfray::io
