// Tells an edge list from a dense matrix.

#include "io/network_table.hpp"

#include <algorithm>

#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// Few edge lists have more columns of numbers than this.
constexpr std::size_t kWidestEdgeList = 8;

// The cells right of the row labels, if there are any.
struct Grid {
  Sample rows;
  std::size_t first;
  std::size_t columns;

  double at(std::size_t i, std::size_t j) const {
    return loose_number(rows[i][first + j]).value_or(0);
  }
  template <class Test>
  bool all(const Test& test) const {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        if (!test(i, j)) return false;
      }
    }
    return true;
  }

  // A stray cell or two are left for the matrix's reader to refuse.
  bool is_numeric() const {
    std::size_t strays = 0;
    return all([&](std::size_t i, std::size_t j) {
      const std::string_view cell = rows[i][first + j];
      return cell.empty() || loose_number(cell) || is_missing(cell) ||
             is_one_of(cell, {"TRUE", "FALSE", "True", "False"}) ||
             (columns > 3 && 4 * ++strays <= rows.size());
    });
  }
  bool is_binary() const {
    return all([&](std::size_t i, std::size_t j) { return at(i, j) == 0 || at(i, j) == 1; });
  }
  bool is_symmetric() const {
    return all(
        [&](std::size_t i, std::size_t j) { return j >= rows.size() || at(i, j) == at(j, i); });
  }
  bool has_zero_diagonal() const {
    return all([&](std::size_t i, std::size_t j) { return i != j || at(i, j) == 0; });
  }
  bool has_fractional_ends() const {
    return contents(rows, first).fractions || contents(rows, first + 1).fractions;
  }
  // As edges, many of the rows would be loops at a node 0.
  bool has_zero_ends() const {
    std::size_t zeros = 0;
    for (const SampleRow& row : rows)
      zeros += loose_number(row[first]) == 0 && loose_number(row[first + 1]) == 0 ? 1 : 0;
    return zeros >= 2 && 4 * zeros >= rows.size();
  }
};

bool has_row_labels(const TextTable& table) {
  if (table.header && labels_match(*table.header, table.sample, table.first)) return true;
  if (table.indexed || contents(table.sample, table.first).text()) return true;
  // A first column that counts the rows of a symmetric matrix.
  const Grid rest{table.sample, table.first + 1, table.sample.size()};
  return rest.columns > 3 && table.width == rest.first + rest.columns &&
         contents(table.sample, table.first).serial && rest.is_numeric() && rest.is_symmetric();
}

Count count_rows(const TextTable& table, Count most) {
  RowReader rows = table.rows_from(table.data_place());
  Count count = 0;
  while (count < most && rows.next()) ++count;
  return count;
}

bool is_matrix(const NetworkTable& table) {
  if (table.sample.empty() || table.preamble.own || table.preamble.konect) return false;
  if (table.header && named_ends(*table.header)) return false;
  const std::size_t first = table.first + (has_row_labels(table) ? 1 : 0);
  if (table.width < first + 2) return false;
  const Grid grid{table.sample, first, table.width - first};
  if (table.header && labels_match(*table.header, table.sample, table.first)) return true;
  if (!grid.is_numeric()) return false;

  const Count columns = grid.columns;
  const Count rows = count_rows(table, std::max<Count>(columns + 1, 4));
  const ColumnContents labels = contents(table.sample, table.first);
  const bool paired = table.header && paired_ends(*table.header);
  if (columns == 2) return labels.text() && labels.distinct && table.indexed;
  if (labels.text()) {
    if (!labels.distinct) return false;
    if (table.indexed || rows == columns) return true;
  } else if (rows == columns) {
    if (columns > kWidestEdgeList || grid.has_fractional_ends()) return true;
    const bool shaped = grid.is_symmetric() || grid.has_zero_diagonal() || grid.is_binary();
    if (shaped && (columns > 3 || table.header)) return true;
    if (paired) return false;
  } else if (grid.is_binary() && std::max(rows, columns) > 3) {
    return true;
  } else if (paired ||
             (columns <= kWidestEdgeList && !grid.has_fractional_ends() && !grid.has_zero_ends())) {
    return false;
  }
  table.refuse(
      rows == columns
          ? fmt::format("a {0} x {0} table of numbers may be a matrix or an edge list", rows)
          : fmt::format("this table of {} columns of numbers is neither a square matrix nor "
                        "plainly an edge list",
                        columns),
      "give --format matrix, or --format edge_list, or the ends' columns, as in --columns 1,2");
}

NetworkTable open_network_table(const Input& input, Values options) {
  Preamble preamble;
  if (!options.is("comments", "no"))
    preamble = read_preamble(input, after_skipped_lines(input, options));
  TableKind kind{[](const SampleRow& row) { return named_ends(row) && row.numbers() == 0; }};
  if (preamble.konect) options.emplace("skip_lines", 0.0);  // it has no title
  if (!preamble.konect) kind.comment = preamble.last;
  if (preamble.own) {
    options["separator"] = "space";
    options["header"] = "no";
    // A name may begin with %20.
    kind.is_name = [](std::string_view name) { return name.size() > 1 && name[1] != name[0]; };
  }
  return {open_table(input, kind, options), preamble};
}

}  // namespace

void read_table(Builder& builder) {
  const Values& options = builder.options();
  const NetworkTable table = open_network_table(builder.input(), options);
  if (!table.titles.empty()) {
    builder.note(fmt::format("{} skipped as a title: {}", counted(table.titles.size(), "line"),
                             in_quotes(table.titles[0].line)));
    builder.fact("title_lines", static_cast<double>(table.titles.size()));
  }
  const bool by_columns = options.contains("columns") || options.contains("weight_column");
  if (options.is("format", "matrix") && by_columns)
    builder.input().fail("a matrix has no --columns or --weight-column; leave them out");
  const bool matrix = options.is("format", "matrix") ||
                      (!options.is("format", "edge_list") && !by_columns && is_matrix(table));
  builder.fact("format", matrix ? "matrix" : "edge_list");
  builder.fact("header", table.header.has_value());
  if (matrix) return read_matrix(builder, table, has_row_labels(table));
  read_edge_list(builder, table);
}

}  // namespace netfray::io
