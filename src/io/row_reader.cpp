#include "io/row_reader.hpp"

#include <algorithm>
#include <utility>

#include "core/csv.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// The bytes up to the first separator that is not in brackets.
std::size_t size_with_tuples(std::string_view rest, char separator) {
  std::size_t size = 0;
  for (int depth = 0; size < rest.size(); ++size) {
    depth += has("([", rest.substr(size, 1)) ? 1 : has(")]", rest.substr(size, 1)) ? -1 : 0;
    if (depth <= 0 && (separator == ' ' ? is_space(rest[size]) : rest[size] == separator)) break;
  }
  return size;
}

}  // namespace

RowReader::RowReader(const Input& input, Place start, Dialect dialect)
    : input_(input), dialect_(std::move(dialect)), rest_(input.text().substr(start)) {}

bool RowReader::next() {
  while (!rest_.empty()) {
    line_ = take_line(rest_);
    if (const std::string_view text = trimmed(line_); is_comment(text)) {
      if (on_comment) on_comment(text);
      continue;
    }
    cells_.clear();
    if (!unquoted_.empty()) unquoted_.clear();
    if (dialect_.separator == ' ') {
      split_at_spaces();
    } else if (!split_unquoted()) {
      split_quoted();
    }
    if (dialect_.second != 0) split_again();
    if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
  }
  return false;
}

bool RowReader::is_comment(std::string_view line) const {
  if (line.empty() || dialect_.comments == Comments::none) return false;
  if (line[0] != '#' && line[0] != '%' && !line.starts_with("// ")) return false;
  std::string_view rest = line;
  const std::string_view first = dialect_.separator == ' '
                                     ? take_word(rest)
                                     : trimmed(line.substr(0, line.find(dialect_.separator)));
  if (is_sheet_error(line) || dialect_.is_name(first)) return false;
  return dialect_.comments == Comments::all || line.size() == 1 || is_space(line[1]) ||
         line[1] == line[0];
}

void RowReader::add(std::string_view cell) {
  if (cells_.size() == kMaxColumns)
    input_.fail(place(), "more than the limit of {} columns", kMaxColumns);
  cells_.push_back(trimmed(cell));
}

void RowReader::split_again() {
  for (std::size_t i = 0; i < std::min<std::size_t>(cells_.size(), 2); ++i) {
    const std::string_view cell = cells_[i];
    const std::size_t mark = cell.find(dialect_.second);
    if (mark == std::string_view::npos) continue;
    cells_[i] = trimmed(cell.substr(mark + 1));
    cells_.insert(cells_.begin() + i, trimmed(cell.substr(0, mark)));
    return;
  }
}

void RowReader::split_at_spaces() {
  for (std::string_view rest = trimmed(line_); !rest.empty(); rest = trimmed(rest)) {
    if (cells_.size() >= 2 && is_comment(rest)) return;
    if (cells_.size() >= 2 && rest[0] == '{' && rest.back() == '}') return add(rest);
    if (dialect_.tuples && has("([", rest.substr(0, 1))) {
      add(rest.substr(0, size_with_tuples(rest, ' ')));
      rest.remove_prefix(cells_.back().size());
    } else {
      add(rest[0] == '"' ? take_quoted(rest) : take_word(rest));
    }
  }
}

// R writes a quote inside a name as \", and other programs as "".
std::string_view RowReader::take_quoted(std::string_view& rest) {
  std::string& cell = unquoted_.emplace_back();
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == '"' && (i + 1 == rest.size() || is_space(rest[i + 1]))) {
      rest.remove_prefix(i + 1);
      return cell;
    }
    if (rest.substr(i, 2) == "\"\"" || rest.substr(i, 2) == "\\\"") ++i;
    cell += rest[i];
  }
  input_.fail(place(), "a quote is not closed in {}", in_quotes(line_));
}

// Most rows have no quoted cell, and need no copy. False for one that has.
bool RowReader::split_unquoted() {
  for (std::string_view rest = line_;;) {
    const std::size_t size = dialect_.tuples
                                 ? size_with_tuples(rest, dialect_.separator)
                                 : std::ranges::find(rest, dialect_.separator) - rest.begin();
    std::string_view cell = trimmed(rest.substr(0, size));
    if (cell.starts_with('"')) return false;
    if (cells_.size() >= 2 && cell.starts_with("{'") && line_.ends_with('}')) {
      add(rest);
      return true;
    }
    const std::size_t mark = std::ranges::find(cell, '#') - cell.begin();
    const bool remark = mark > 0 && mark < cell.size() && is_space(cell[mark - 1]) &&
                        !cells_.empty() && is_comment(cell.substr(mark)) &&
                        parse_number(trimmed(cell.substr(0, mark))) && !dialect_.is_name(cell);
    add(remark ? cell.substr(0, mark) : cell);
    if (remark || size == rest.size()) return true;
    rest.remove_prefix(size + 1);
  }
}

void RowReader::split_quoted() {
  CsvRow row(dialect_.separator, kMaxColumns + 1);
  // A quoted cell may hold line ends.
  for (std::string_view line = line_;; line = take_line(rest_)) {
    const CsvRow::State state = row.add(line);
    if (state == CsvRow::State::misquoted) {
      input_.fail(place(), "a quote is out of place in {}; one inside a cell is written \"\"",
                  in_quotes(line_));
    }
    if (state == CsvRow::State::whole) {
      line_ = input_.text().substr(place(), input_.place(line) + line.size() - place());
      break;
    }
    if (rest_.empty() || input_.place(rest_) - place() > kMaxLineBytes)
      input_.fail(place(), "a quote is not closed in {}", in_quotes(line_));
  }
  cells_.clear();
  for (std::string& cell : row.cells()) add(unquoted_.emplace_back(std::move(cell)));
}

}  // namespace netfray::io
