#include "io/workbook.hpp"

#include <charconv>
#include <chrono>
#include <unordered_map>

#include "io/words.hpp"

namespace netfray::io {
namespace {

// Text may come in runs of different fonts. It spells a control character as _x000D_.
std::string rich_text(Element holder) {
  std::string spelt;
  for (const Element child : holder) {
    if (tag(child) == "t") spelt += child.child_value();
    if (tag(child) == "r") spelt += child_called(child, "t").child_value();
  }
  std::string text;
  for (std::string_view rest = spelt; !rest.empty();) {
    unsigned char code = 0;
    const bool escape = rest.starts_with("_x00") && rest.size() > 6 && rest[6] == '_' &&
                        std::from_chars(&rest[4], &rest[6], code, 16).ptr == &rest[6] && code < 128;
    text += escape ? static_cast<char>(code) : rest[0];
    rest.remove_prefix(escape ? 7 : 1);
  }
  return text;
}

// Whether a number format has a day or a year, outside of its quotes and brackets.
bool is_date_format(std::string_view code) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (has("dDyY", code.substr(i, 1))) return true;
    if (has("\\_*", code.substr(i, 1))) {
      ++i;
    } else if (code[i] == '"' || code[i] == '[') {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    }
  }
  return false;
}

// Where a relationship leads, from the folder of the part that has it.
std::string target_of(Element relation, const std::filesystem::path& folder) {
  return (folder / attribute(relation, "Target")).lexically_normal().relative_path().string();
}

}  // namespace

Workbook::Workbook(const Input& input) : input_(input) {
  pugi::xml_document relations;
  pugi::xml_document document;
  std::filesystem::path main;
  for (const Element relation : load("_rels/.rels", relations)) {
    if (attribute(relation, "Type").ends_with("/officeDocument")) main = target_of(relation, "");
  }
  pugi::xml_document book;
  const Element root = main.extension() == ".xml" ? load(main.string(), book) : Element();
  if (tag(root) != "workbook") input.fail("this is no xlsx workbook; save it as xlsx or CSV");
  from_1904_ = child_called(root, "workbookPr").attribute("date1904").as_bool();

  std::unordered_map<std::string_view, std::string> parts;
  const std::filesystem::path folder = main.parent_path();
  for (const Element relation :
       load((folder / "_rels" / main.filename()).string() + ".rels", relations)) {
    const std::string_view type = attribute(relation, "Type");
    const std::string part = target_of(relation, folder);
    archive_.spend(part.size());
    if (type.ends_with("/worksheet")) parts[attribute(relation, "Id")] = part;
    if (!archive_.contains(part)) continue;
    if (type.ends_with("/styles")) read_styles(load(part, document));
    if (!type.ends_with("/sharedStrings")) continue;
    for (const Element item : load(part, document)) {
      if (tag(item) == "si") strings_.push_back(rich_text(item));
    }
  }
  for (const Element sheet : child_called(root, "sheets")) {
    const auto is_id = [](pugi::xml_attribute key) { return without_prefix(key.name()) == "id"; };
    auto part = parts.extract(sheet.find_attribute(is_id).value());
    if (part.empty()) continue;  // a chart
    sheets_.push_back({std::string(attribute(sheet, "name")), std::move(part.mapped()),
                       !is_one_of(attribute(sheet, "state"), {"", "visible"})});
  }
}

Element Workbook::load(const std::string& part, pugi::xml_document& document) {
  const std::string bytes = archive_.read(part);
  const pugi::xml_parse_result result = document.load_buffer(
      bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) input_.fail("its part {} is broken XML; save the workbook again", in_quotes(part));
  return document.document_element();
}

void Workbook::read_styles(Element styles) {
  std::unordered_map<int, bool> is_date{{14, true}, {15, true}, {16, true}, {17, true}, {22, true}};
  for (const Element format : child_called(styles, "numFmts"))
    is_date[format.attribute("numFmtId").as_int()] =
        is_date_format(attribute(format, "formatCode"));
  for (const Element style : child_called(styles, "cellXfs"))
    shows_date_.push_back(is_date[style.attribute("numFmtId").as_int()]);
}

std::string Workbook::text_of(Element cell) const {
  const std::string_view type = attribute(cell, "t");
  const std::string_view value = trimmed(child_called(cell, "v").child_value());
  if (const Element inside = child_called(cell, "is"); !inside.empty()) return rich_text(inside);
  if (value.empty() && type != "str" && !child_called(cell, "f").empty()) {
    input_.fail("the formula in cell {} has no stored result; open the workbook and save it again",
                in_quotes(attribute(cell, "r")));
  }
  if (value.empty()) return {};
  if (type == "b") return value == "0" ? "FALSE" : "TRUE";
  if (type != "s")
    return is_one_of(type, {"", "n"}) ? number_text(cell, value) : std::string(value);
  const Count index = parse_count(value).value_or(strings_.size());
  if (index >= strings_.size())
    input_.fail("the text of cell {} is missing", in_quotes(attribute(cell, "r")));
  return strings_[index];
}

// A date must not pass for a weight, nor 1.1 come out as 1.1000000000000001.
std::string Workbook::number_text(Element cell, std::string_view value) const {
  const std::optional<double> number = parse_number(value);
  const Count style = cell.attribute("s").as_uint();
  if (number && *number >= 1 && *number < 3e6 && style < shows_date_.size() && shows_date_[style]) {
    using namespace std::chrono;
    const sys_days zero = from_1904_ ? 1904y / 1 / 1 : 1899y / 12 / 30;
    const year_month_day date = zero + days(static_cast<int>(*number));
    const hh_mm_ss time(round<seconds>(duration<double, days::period>(std::fmod(*number, 1))));
    std::string text = fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                                   unsigned{date.day()});
    if (time.to_duration() == 0s) return text;
    return text + fmt::format(" {:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(),
                              time.seconds().count());
  }
  return number && !parse_count(value) ? fmt::to_string(*number) : std::string(value);
}

}  // namespace netfray::io
