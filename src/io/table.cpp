#include "io/table.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "io/words.hpp"

namespace netfray::io {
namespace {

constexpr std::size_t kMostTitleRows = 30;

// Whether the row's cells in these columns are nowhere among those below it.
bool is_foreign(const SampleRow& row, Sample below, Ends ends = {0, 1}) {
  return !occurs(row[ends[0]], below, ends[0], ends[1]) &&
         !occurs(row[ends[1]], below, ends[0], ends[1]);
}

// Whether the row's cells are those that begin the rows below it.
bool is_permutation(const SampleRow& row, Sample below) {
  const std::unordered_set<std::string_view> cells(row.cells.begin(), row.cells.end());
  return std::ranges::all_of(below,
                             [&](const SampleRow& other) { return cells.contains(other[0]); });
}

// R names every column but the first, which holds the names of the rows.
bool lacks_corner(const SampleRow& row, Sample below) {
  const std::size_t width = usual_width(below);
  if (row.cells.size() + 1 != width || width < 3 || !contents(below, 0).distinct) return false;
  SampleRow shifted = row;
  shifted.cells.emplace(shifted.cells.begin());
  // A crosstab's labels agree in part too, but then its header is as wide as its rows.
  if (labels_agree(shifted, below, 0) && (row.numbers() == 0 || is_permutation(row, below)))
    return true;
  if (row.numbers() > 0) return is_serial(row.cells) && (width > 3 || row.line.starts_with('\t'));
  if (below[0].line.starts_with('"') && row.line.starts_with('"')) return is_foreign(row, below);
  if (contents(below, 0).text()) return contents(below, 1).numeric();
  return contents(below, 0).serial && !contents(below, 2).fractions &&
         (named_ends(row) || paired_ends(row) || width > 4);
}

bool has_words_over_numbers(const SampleRow& row, Sample below) {
  if (row.numbers() > 0) return false;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (!row[column].empty() && !is_missing(row[column]) &&
        contents(below, column).mostly_numeric())
      return true;
  }
  return false;
}

// The first row of a symmetric matrix equals its first column too, and may begin with a NaN.
bool is_matrix_header(const SampleRow& row, Sample below, std::size_t first) {
  if (loose_number(row[first]) || is_missing(row[first]) || row.cells.size() < first + 3)
    return false;
  for (const std::string& cell : row.cells) {
    const double value = loose_number(cell).value_or(0);
    if (value != std::floor(value)) return false;
  }
  const auto labels_rows = [&](std::size_t column) {
    return (column == first || contents(below, column).text()) && labels_agree(row, below, column);
  };
  return std::ranges::any_of(std::views::iota(first, first + 4), labels_rows) ||
         (row[first].empty() && row.filled() > 1 && contents(below, first).distinct);
}

// "u v" or "node1 node2", unless the nodes go on in the same way: n1 n2, n3 n4.
bool is_paired_header(const SampleRow& row, Sample below) {
  const std::optional<Ends> ends = paired_ends(row);
  if (!ends || !is_foreign(row, below, *ends)) return false;
  const std::string_view name = row[(*ends)[0]];
  const std::string_view next = below[0][(*ends)[0]];
  return name.size() == 1 ? next.size() > 1 : !next.starts_with(name.substr(0, name.size() - 1));
}

// Whether the rows are a whole matrix with an empty diagonal, which leaves one above them over.
bool is_hollow_square(Sample rows, std::size_t width, bool symmetric) {
  if (rows.size() != width || width < 3) return false;
  for (std::size_t i = 0; i < width; ++i) {
    if (loose_number(rows[i][i]) != 0) return false;
    for (std::size_t j = 0; j < i && symmetric; ++j) {
      if (rows[i][j] != rows[j][i]) return false;
    }
  }
  return true;
}

// pandas numbers the columns of a table that has no names for them, and ids may head a matrix.
bool is_column_numbers(const SampleRow& row, Sample below) {
  const std::size_t width = row.cells.size();
  if (!is_serial(row.cells)) return is_hollow_square(below, width, true);
  if (contents(below, 0).text() && contents(below, 1).text()) return row[0] == "0";
  return width > 4 ? below.size() + 1 != width : is_hollow_square(below, width, false);
}

// 0, 1, 2 over numbered rows, or over weights that all have decimals, may be a header or data.
bool may_be_column_numbers(const SampleRow& row, Sample below) {
  if (row.cells.size() < 3 || below.size() < 4 || row[0] != "0" || !is_serial(row.cells))
    return false;
  return labels_agree(row, below, 0) ||
         std::ranges::all_of(below, [](const SampleRow& other) { return has(other[2], "."); });
}

bool looks_like_title(const SampleRow& row, Sample below) {
  if (row.line.starts_with("# ")) return true;  // under --comments no
  if (row.filled() == 1)
    return usual_width(below) > 1 && below.back().filled() + below[0].filled() > 2 &&
           (row.cells.size() == 1 || row.numbers() == 0);
  if (loose_number(row[0]) || !is_foreign(row, below) || lacks_corner(row, below)) return false;
  if (const Sample rest = below.subspan(1); !rest.empty()) {
    const SampleRow& next = below[0];
    if (lacks_corner(next, rest) || is_matrix_header(next, rest, 0) ||
        is_paired_header(next, rest) ||
        (has_words_over_numbers(next, rest) && is_foreign(next, rest)))
      return true;
  }
  if (row.cells.size() == usual_width(below) || named_ends(row)) return false;
  // Among named nodes, a row of another width may be an edge whose names have spaces.
  return contents(below.subspan(below.size() / 2), 0).numeric();
}

bool looks_like_header(const SampleRow& row, Sample below, std::size_t first) {
  if (below.empty()) return false;
  const bool headings =
      is_one_of(lowercase(row[first]), {"id", "name", "node"}) ||
      is_one_of(lowercase(row[first + 1]), {"next", "parent", "neighbors", "neighbours"});
  if (headings && row.numbers() == 0 && is_foreign(row, below)) return true;
  return is_paired_header(row, below) || is_matrix_header(row, below, first) ||
         lacks_corner(row, below) || is_column_numbers(row, below) ||
         (has_words_over_numbers(row, below) &&
          is_foreign(row, below, {0, contents(below, 1).numeric() ? 0U : 1U}));
}

// Where the kind can tell its data, any other row without numbers is a title or the header. It is
// the header if it names the columns, or has a word for each, or for all but one.
bool is_title(const TableKind& kind, const SampleRow& row, Sample below) {
  if (!kind.is_data) return looks_like_title(row, below);
  if (kind.is_data(row) || kind.is_header(row) || row.numbers() > 0) return false;
  return below[0].numbers() == 0 || row.filled() > below[0].cells.size() ||
         row.filled() + 1 < below[0].filled();
}

bool is_header(const TableKind& kind, const SampleRow& row, Sample below, std::size_t first) {
  if (kind.is_header(row)) return true;
  return kind.is_data ? !kind.is_data(row) && row.numbers() == 0
                      : looks_like_header(row, below, first);
}

std::size_t count_titles(const TableKind& kind, Sample rows) {
  const std::size_t most = std::min(rows.size(), kMostTitleRows);
  const std::size_t width = usual_width(rows);
  for (std::size_t i = 0; i < most && !(kind.is_data && kind.is_data(rows[i])); ++i) {
    if (kind.is_header(rows[i]) && rows[i].cells.size() <= width &&
        std::ranges::all_of(rows.first(i), [&](const SampleRow& row) {
          return !loose_number(row[0]) && is_foreign(row, rows.subspan(i + 1));
        })) {
      return i;
    }
  }
  std::size_t titles = 0;
  while (titles + 1 < most && is_title(kind, rows[titles], rows.subspan(titles + 1))) ++titles;
  return titles;
}

bool asks_by_name(const Values& options, const SampleRow& row) {
  if (options.contains("columns")) {
    for (const std::string& column : options.list("columns")) {
      if (!parse_count(column)) return true;
    }
  }
  return options.contains("weight_column") && !parse_count(options.text("weight_column")) &&
         !row.cells.back().starts_with('{');
}

std::optional<SampleRow> commented_header(const TextTable& table, std::string_view comment,
                                          const Values& options) {
  if (comment.empty()) return std::nullopt;
  SampleRow row = try_row(table.input, table.input.place(comment), table.dialect.separator);
  if (row.place >= table.data_place() || row.numbers() > 0 ||
      row.cells.size() != usual_width(table.sample) ||
      !(named_ends(row) || paired_ends(row) || asks_by_name(options, row))) {
    return std::nullopt;
  }
  return row;
}

void take_header(TextTable& table, const TableKind& kind, const Values& options) {
  const SampleRow& row = table.sample[0];
  const Sample below = Sample(table.sample).subspan(1);
  if (!options.is("header", "yes") && !is_header(kind, row, below, table.first)) {
    if (kind.is_data) return;
    if (may_be_column_numbers(row, below))
      table.ask_header("the first row may be data, or the numbers of the columns");
    table.header = commented_header(table, kind.comment, options);
    if (table.header || !asks_by_name(options, row)) return;
  }
  table.header = row;
  if (!kind.is_data && lacks_corner(row, below))
    table.header->cells.emplace(table.header->cells.begin());
  table.sample.erase(table.sample.begin());
  table.indexed = is_one_of(lowercase(table.heading(table.first)),
                            {"", "unnamed: 0", "index", "...1", "row.names"}) &&
                  !contents(table.sample, table.first).blank();
}

}  // namespace

bool labels_agree(const SampleRow& header, Sample rows, std::size_t column) {
  const ColumnContents labels = contents(rows, column);
  std::unordered_set<std::string_view> agreed;
  std::ptrdiff_t values = 0;  // under those headings, less the words
  for (std::size_t j = column + 1; j < header.cells.size(); ++j) {
    if (!labels.values.contains(header[j]) || !agreed.insert(header[j]).second) continue;
    for (const SampleRow& row : rows) values += row[j].empty() ? 0 : matrix_value(row[j]) ? 1 : -4;
  }
  if (values <= 0 || header.cells.size() < column + 3) return false;
  const std::size_t headings = header.cells.size() - column - 1;
  const bool all = agreed.size() == labels.values.size() && rows.size() <= headings;
  // Labels may repeat, as an atlas's do for the two halves of a brain.
  if (!labels.distinct) return all && labels.text() && agreed.size() > 1;
  // Small numbers agree by chance, unless all do, or a word in the corner shows the header.
  return all || (agreed.size() >= (header.numbers() == 0 ? 1 : 2) &&
                 2 * agreed.size() >= std::min(rows.size(), headings) &&
                 (labels.text() || !loose_number(header[column])));
}

Place after_skipped_lines(const Input& input, const Values& options) {
  std::string_view text = input.text();
  Count lines = options.contains("skip_lines") ? options.count("skip_lines") : 0;
  for (; lines > 0 && !text.empty(); --lines) take_line(text);
  return input.place(text);
}

TextTable open_table(const Input& input, const TableKind& kind, const Values& options) {
  TextTable table{input, find_dialect(input, kind, options)};
  std::vector<SampleRow>& rows = table.sample;
  rows = take_sample(input, after_skipped_lines(input, options), table.dialect, kSampleRows);
  if (rows.empty()) return table;
  table.goes_on = rows.size() == kSampleRows;

  if (!options.contains("skip_lines") && !options.is("header", "no")) {
    table.titles.assign(rows.begin(), rows.begin() + count_titles(kind, rows));
    rows.erase(rows.begin(), rows.begin() + table.titles.size());
  }
  while (contents(rows, table.first).blank()) ++table.first;
  if (!options.is("header", "no")) take_header(table, kind, options);

  table.width = std::max(usual_width(rows), table.header ? table.header->cells.size() : 0);
  while (table.width > table.first + 2 && contents(rows, table.width - 1).blank() &&
         table.heading(table.width - 1).empty())
    --table.width;
  return table;
}

bool TextTable::fits(std::span<const std::string_view> cells) const {
  return cells.size() >= width &&
         std::ranges::all_of(cells.subspan(width), &std::string_view::empty);
}

void TextTable::refuse(std::string_view cause, std::string_view remedy) const {
  if (!header && sample.empty()) input.fail("{}; {}", cause, remedy);
  const SampleRow& row = header ? *header : sample[0];
  input.fail(row.place, "{}. The first row is {}; {}", cause, in_quotes(row.line), remedy);
}

void TextTable::ask(std::string_view doubt, std::vector<Choice> choices) const {
  const SampleRow& row = header ? *header : sample[0];
  throw Question{row.place, fmt::format("{}. The first row is {}", doubt, in_quotes(row.line)),
                 std::move(choices)};
}

void TextTable::ask_header(std::string_view doubt) const {
  ask(doubt, {{"a header", {{"header", "yes"}}}, {"no header", {{"header", "no"}}}});
}

}  // namespace netfray::io
