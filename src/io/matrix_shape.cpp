// Finds a matrix's labels and values in a table, and judges how much like a matrix they are.

#include <algorithm>
#include <cmath>

#include "io/network_table.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// Few edge lists have more columns of numbers than this.
constexpr std::size_t kWidestEdgeList = 8;

// What the sample's values are like.
struct Grid {
  bool binary = true;
  bool symmetric = true;
  bool hollow = true;
  bool linked = false;
  bool strange_ends = false;  // as edges, its rows would join fractions, or often 0 with 0
  std::size_t strays = 0;     // cells that are no values

  Grid(Sample rows, std::span<const std::size_t> columns) {
    const auto at = [&](std::size_t i, std::size_t j) { return matrix_value(rows[i][columns[j]]); };
    std::size_t zero_ends = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        const std::optional<double> value = at(i, j);
        strays += value ? 0 : 1;
        if (!value) continue;
        binary &= value == 0 || value == 1;
        linked |= i != j && value != 0;
        hollow &= i != j || value == 0;
        symmetric &= j >= i || i >= columns.size() || value == at(j, i);
        strange_ends |= j < 2 && *value != std::floor(*value);
      }
      zero_ends += loose_number(rows[i][columns[0]]) == 0 && at(i, 1) == 0 ? 1 : 0;
    }
    strange_ends |= zero_ends >= 2 && 4 * zero_ends >= rows.size();
  }
};

Count count_rows(const TextTable& table, Count most) {
  RowReader rows = table.rows_from(table.data_place());
  Count count = 0;
  while (count < most && rows.next()) ++count;
  return count;
}

// Numbers such as sizes or positions may stand between the labels and a symmetric matrix.
void drop_leading_remarks(const TextTable& table, MatrixColumns& columns) {
  if (!table.header || !columns.labels) return;
  const auto start = std::ranges::find(columns.values, table.sample[0][*columns.labels],
                                       [&](std::size_t column) { return table.heading(column); });
  const std::span rest(start, columns.values.end());
  if (start == columns.values.begin() || rest.size() < 3 ||
      count_rows(table, rest.size() + 1) != rest.size())
    return;
  const Grid grid(table.sample, rest);
  if (grid.symmetric && grid.linked) columns.values.erase(columns.values.begin(), start);
}

// Columns of words hold the labels, or remarks.
MatrixColumns find_matrix_columns(const TextTable& table) {
  const Sample rows = table.sample;
  MatrixColumns columns;
  for (std::size_t column = table.first; column < table.width; ++column) {
    const auto is_word = [&](const SampleRow& row) { return !matrix_value(row[column]); };
    const auto is_number = [&](const SampleRow& row) {
      return loose_number(row[column]).has_value();
    };
    if (std::ranges::none_of(rows, is_word) || std::ranges::any_of(rows, is_number)) {
      columns.values.push_back(column);
    } else if ((!columns.labels && columns.values.empty()) ||
               (column < table.first + kWidestEdgeList && table.header &&
                labels_agree(*table.header, rows, column))) {
      columns.labels = column;
      columns.values.clear();
    }
  }
  if (columns.values.size() < 2 || columns.values[0] != table.first) return columns;

  // Numbers are labels under a header that has them too, or if they head a symmetric matrix's
  // rows.
  const std::span rest = std::span(columns.values).subspan(1);
  const bool labels = table.indexed ||
                      (table.header && labels_agree(*table.header, rows, table.first)) ||
                      (rest.size() > 3 && rest.size() == rows.size() &&
                       contents(rows, table.first).distinct && Grid(rows, rest).symmetric);
  if (!labels) return columns;
  columns.labels = table.first;
  columns.values.erase(columns.values.begin());
  return columns;
}

// Nothing if it is no matrix at all.
std::optional<std::string> matrix_doubt(const NetworkTable& table, const MatrixColumns& columns) {
  const Sample sample = table.sample;
  const std::size_t size = columns.values.size();
  if (size < 2 || (table.header && named_ends(*table.header))) return std::nullopt;
  if (table.header && columns.labels && labels_agree(*table.header, sample, *columns.labels))
    return "";
  const bool named = columns.labels && contents(sample, *columns.labels).text();
  if (named ? !contents(sample, *columns.labels).distinct : size == 2) return std::nullopt;

  const Grid grid(sample, columns.values);
  const Count rows = count_rows(table, std::max<Count>(size + 1, 4));
  const bool square = rows == size;
  const bool shaped = grid.symmetric || grid.hollow || grid.binary;
  // A stray cell or two are left for the matrix's reader to refuse.
  if (4 * grid.strays > (size > 3 ? sample.size() : 0)) return std::nullopt;
  if (table.first + size + (columns.labels ? 1 : 0) < table.width) {
    if (size == 2 || table.names_ends() ||
        (named && overlap(sample, table.first, table.first + 1).shared > 0) ||
        !((square && shaped) || grid.binary))
      return std::nullopt;
    return square && grid.symmetric ? "" : "it has a column of text among its values";
  }
  if (named && (table.indexed || (size > 2 && (square || grid.binary)))) return "";
  if (size == 2) return std::nullopt;
  if (square ? size > kWidestEdgeList || grid.strange_ends || (grid.symmetric && grid.hollow) ||
                   (shaped && (size > 3 || table.header))
             : grid.binary && std::max<Count>(rows, size) > 3) {
    return "";
  }
  if (table.names_ends()) return std::nullopt;
  if (square) return "it is small, and not symmetric with an empty diagonal";
  if (named || size > kWidestEdgeList || grid.strange_ends) return "it is not square";
  return std::nullopt;
}

}  // namespace

std::optional<TableReading> as_matrix(const NetworkTable& table) {
  MatrixColumns columns = find_matrix_columns(table);
  drop_leading_remarks(table, columns);
  const std::optional<std::string> doubt = table.told ? "" : matrix_doubt(table, columns);
  if (!doubt) return std::nullopt;
  return TableReading{"a matrix", *doubt, [&table, columns](Builder& builder) {
                        read_matrix(builder, table, columns);
                      }};
}

}  // namespace netfray::io
