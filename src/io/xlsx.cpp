// Turns a sheet of an xlsx workbook into tab-separated text, so that the rules of tables hold for
// it.

#include <fmt/ranges.h>

#include <map>

#include "io/formats.hpp"
#include "io/words.hpp"
#include "io/workbook.hpp"

namespace netfray::io {
namespace {

constexpr Count kSheetRows = 1 << 20;
constexpr Count kSheetColumns = 1 << 14;

class SheetCells {
 public:
  SheetCells(const Input& input, Workbook& book, const Workbook::Sheet& sheet)
      : input_(input), book_(book) {
    pugi::xml_document document;
    const Element root = book.load(sheet.part, document);
    Address at{0, 0};
    for (const Element row : child_called(root, "sheetData")) {
      at = {std::clamp<Count>(row.attribute("r").as_uint(at.row + 1), 1, kSheetRows), 0};
      for (const Element cell : row) {
        if (tag(cell) != "c") continue;
        at = cell.attribute("r").empty() ? Address{at.row, at.column + 1}
                                         : address(attribute(cell, "r"));
        put(at, book.text_of(cell));
      }
    }
    for (const Element merged : child_called(root, "mergeCells"))
      fill_down(attribute(merged, "ref"));
  }

  bool empty() const { return cells_.empty(); }
  bool is_one_column() const {
    return std::ranges::all_of(cells_,
                               [&](const auto& cell) { return cell.first.column == width_; });
  }

  // Blank rows stay, so that a line's number is the row's.
  std::string text() const {
    std::string text;
    Address at{1, 1};
    const auto pad = [&](Count times, char letter) {
      book_.archive().spend(times);
      text.append(times, letter);
    };
    for (const auto& [next, cell] : cells_) {
      if (next.row > at.row) {
        pad(text.empty() ? 0 : width_ - at.column, '\t');
        pad(next.row - at.row, '\n');
        at.column = 1;
      }
      pad(next.column - at.column, '\t');
      text += field(cell);
      at = next;
    }
    pad(empty() ? 0 : width_ - at.column, '\t');
    return text + '\n';
  }

 private:
  struct Address {
    Count row;
    Count column;

    auto operator<=>(const Address&) const = default;
  };

  Address address(std::string_view name) const {
    Address at{0, 0};
    std::string_view rest = name;
    for (; !rest.empty() && rest[0] >= 'A' && rest[0] <= 'Z' && at.column <= kSheetColumns;
         rest.remove_prefix(1))
      at.column = 26 * at.column + (rest[0] - 'A' + 1);
    at.row = parse_count(rest).value_or(0);
    if (at.row == 0 || at.row > kSheetRows || at.column == 0 || at.column > kSheetColumns)
      input_.fail("{} is no cell of a sheet", in_quotes(name));
    return at;
  }

  // A few bytes can repeat a long text, or merge a million cells.
  void put(Address at, const std::string& text) {
    book_.archive().spend(16 + text.size());
    if (trimmed(text).empty()) return;
    cells_.emplace(at, text);
    width_ = std::max(width_, at.column);
  }

  // A cell merged over several rows holds for each. One merged over columns is a title.
  void fill_down(std::string_view range) {
    const Address top = address(range.substr(0, range.find(':')));
    const Address bottom = address(range.substr(range.find(':') + 1));
    const auto first = cells_.find(top);
    if (first == cells_.end() || top.column != bottom.column) return;
    for (Count row = top.row + 1; row <= std::min(bottom.row, cells_.rbegin()->first.row); ++row)
      put({row, top.column}, first->second);
  }

  static std::string field(const std::string& cell) {
    if (cell.find_first_of("\t\r\n") == std::string::npos && !trimmed(cell).starts_with('"'))
      return cell;
    std::string quoted = "\"";
    for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
  }

  const Input& input_;
  Workbook& book_;
  std::map<Address, std::string> cells_;
  Count width_ = 0;
};

// The one visible sheet with cells, if there is just one. A single column, such as a page of
// notes, counts only where no sheet has more.
std::optional<SheetText> only_table(const Input& input, Workbook& book) {
  std::vector<SheetText> wide;
  std::vector<SheetText> narrow;
  for (const Workbook::Sheet& sheet : book.sheets()) {
    if (sheet.hidden || wide.size() > 1) continue;
    const SheetCells cells(input, book, sheet);
    if (!cells.empty())
      (cells.is_one_column() ? narrow : wide).push_back({sheet.name, cells.text()});
  }
  std::vector<SheetText>& tables = wide.empty() ? narrow : wide;
  if (tables.empty()) input.fail("there are no nodes: every sheet is empty or hidden");
  if (tables.size() > 1) return std::nullopt;
  return std::move(tables[0]);
}

}  // namespace

Count choose_part(const Input& input, const Values& options, const List& names,
                  std::string_view kind) {
  const std::string wanted = options.contains("sheet") ? options.text("sheet") : "";
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) found = std::ranges::find(names, as_word(wanted), as_word);
  const Count position =
      found != names.end() ? found - names.begin() : parse_count(wanted).value_or(0) - 1;
  if (!wanted.empty() && position < names.size()) return position;
  List shown;
  for (Count i = 0; i < std::min<Count>(names.size(), 20); ++i)
    shown.push_back(in_quotes(names[i]));
  input.fail("{}; choose with --sheet among {}",
             wanted.empty() ? fmt::format("several {}s may hold the network", kind)
                            : fmt::format("there is no {} {}", kind, in_quotes(wanted)),
             fmt::join(shown, ", "));
}

SheetText read_sheet(const Input& input, const Values& options) {
  Workbook book(input);
  if (!options.contains("sheet")) {
    if (std::optional<SheetText> only = only_table(input, book)) return *std::move(only);
  }
  List names;
  for (const Workbook::Sheet& sheet : book.sheets()) names.push_back(sheet.name);
  const Workbook::Sheet& sheet = book.sheets()[choose_part(input, options, names, "sheet")];
  return {sheet.name, SheetCells(input, book, sheet).text()};
}

}  // namespace netfray::io
