#include "io/data_rows.hpp"

#include <algorithm>
#include <cmath>

#include "io/formats.hpp"

namespace netfray::io {
namespace {

// Spreadsheets show 123456789012345678 as 1.23457E+17, and save what they show.
bool is_rounded(std::string_view cell) {
  const std::size_t mark = cell.find_first_of("eE");
  if (mark == std::string_view::npos || !has(cell, "+")) return false;
  const double value = loose_number(cell).value_or(0);
  const auto digits = std::ranges::count_if(cell.substr(0, mark), is_digit);
  return value >= 0x1p53 || (value >= std::pow(10.0, digits) && (digits >= 5 || value >= 1e11));
}

// But NA may be Namibia among such codes, and "none" a word that has links both in and out.
Cells absent_words(Sample rows, Ends ends) {
  Cells words{"NULL", "Null", "None", "NONE", "NaN", "nan", "N/A", "n/a", "\\N", "<NA>", "(null)"};
  for (const std::string_view word : {"null", "none", "-", "?"}) {
    if (!occurs(word, rows, ends[0], ends[0]) || !occurs(word, rows, ends[1], ends[1]))
      words.push_back(word);
  }
  const auto is_code = [](std::string_view cell) {
    return cell.size() == 2 && cell != "NA" &&
           std::ranges::all_of(cell, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  };
  const std::size_t coded = std::ranges::count_if(
      rows, [&](const SampleRow& row) { return is_code(row[ends[0]]) || is_code(row[ends[1]]); });
  if (2 * coded <= rows.size()) words.emplace_back("NA");
  return words;
}

}  // namespace

DataRows::DataRows(Builder& builder, const TextTable& table, std::size_t partner)
    : RowReader(table.rows_from(after_skipped_lines(table.input, builder.options()))),
      builder_(builder),
      table_(table),
      partner_(partner),
      numbered_(contents(table.sample, table.first).mostly_numeric()) {
  on_comment = [this](std::string_view line) { see_comment(line); };
  builder.fact("header", table.header.has_value());
  if (table.titles.empty()) return;
  builder.note(fmt::format("{} skipped as a title: {}", counted(table.titles.size(), "line"),
                           in_quotes(table.titles[0].line)));
  builder.fact("title_lines", static_cast<double>(table.titles.size()));
}

void DataRows::report() {
  if (comments_ > 0) builder_.note(counted(comments_, "comment line") + " skipped");
  if (headers_ > 0) builder_.note(counted(headers_, "repeated header") + " skipped");
}

void DataRows::see_comment(std::string_view line) {
  const Input& input = table_.input;
  const Place place = input.place(line);
  if (input.text().starts_with(kOwnEdgeList)) {
    if (line.starts_with(kIsolatedNode))
      builder_.node(percent_decoded(line.substr(kIsolatedNode.size())), place);
    return;
  }
  ++comments_;
  if (builder_.options().contains("comments") || line.size() < 2 || is_space(line[1]) ||
      line[1] == line[0] || (table_.header && place <= table_.header->place)) {
    return;
  }
  const SampleRow row = try_row(input, place, table_.dialect.separator);
  // Among numbered nodes, "#9 9" is an edge that someone put aside.
  if (row.cells.size() != table_.width ||
      (numbered_ && (loose_number(row[0].substr(1)) || !loose_number(row[partner_])))) {
    return;
  }
  // Above the data, one line that names no node is a header or a remark, and so are all in prose.
  if (!table_.header && place < table_.data_place() &&
      !occurs(row[partner_], table_.sample, table_.first, partner_) &&
      (table_.dialect.separator == ' ' || ++tags_above_ < 2)) {
    return;
  }
  throw Question{
      place,
      in_quotes(line) + " may be a comment or an edge",
      {{"names that begin so", {{"comments", "no"}}}, {"comments", {{"comments", "yes"}}}}};
}

NameCells::NameCells(Builder& builder, const TextTable& table, Ends columns)
    : Reader(builder),
      numbered_(contents(table.sample, columns[0]).mostly_numeric()),
      absent_words_(absent_words(table.sample, columns)),
      quotes_text_(!table.header || !has(table.header->line, "\"")),
      has_bare_header_(table.header && quotes_text_) {
  as_spelt_ |= input_.text().starts_with(kOwnEdgeList);
}

bool NameCells::looks_absent(std::string_view cell, const RowReader& row) {
  const auto is_text = [&] {
    constexpr std::size_t kWidestSearched = 256;  // a search for each cell would be quadratic
    return quotes_text_ && row.has_copies() && row.cells().size() <= kWidestSearched &&
           has(row.line(), fmt::format("\"{}\"", cell));
  };
  const auto located = [&] {
    return fmt::format("{} on {}", in_quotes(cell), input_.locate(row.place()));
  };
  if (row.has_copies() && has_bare_header_) quoted_real_ |= parse_whole_real(cell) && is_text();
  if ((is_sheet_error(cell) || (is_digit(cell[0]) && is_rounded(cell))) && !is_text()) {
    input_.fail(row.place(),
                "the end {} is what a spreadsheet leaves of {}; put the name back, saved as text",
                in_quotes(cell), cell[0] == '#' ? "a failed formula" : "a long id that it rounded");
  }
  const bool missing = is_missing(cell);
  if (missing && (numbered_ || std::ranges::count(absent_words_, cell) > 0) && !is_text()) {
    if (missing_++ == 0) first_missing_ = located();
    return true;
  }
  if (odd_name_.empty() && (numbered_ ? !parse_number(cell) : missing)) odd_name_ = located();
  return false;
}

void NameCells::finish() {
  if (!as_spelt_ && !quoted_real_ && builder_.names().respell_reals())
    builder_.note("ids such as 1.0 read as whole numbers; see --keep-ids");
  if (missing_ > 0) {
    builder_.note(fmt::format("{} read as no node, the first {}; see --keep-ids",
                              counted(missing_, "missing value"), first_missing_));
  }
  if (!odd_name_.empty()) builder_.note(odd_name_ + " read as a node's name");
}

}  // namespace netfray::io
