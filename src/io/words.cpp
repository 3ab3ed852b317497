#include "io/words.hpp"

#include <charconv>
#include <cmath>

namespace netfray::io {
namespace {

// Whether the digits are in groups of three, as in 12,345,678.
bool is_grouped(std::string_view whole, char between) {
  const std::size_t lead = whole.find(between);
  if (lead == 0 || lead > 3 || whole[0] == '0' || (whole.size() - lead) % 4 != 0) return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (i >= lead && (i - lead) % 4 == 0 ? whole[i] != between : !is_digit(whole[i])) return false;
  }
  return true;
}

std::optional<double> with_mark(std::string_view cell, char mark) {
  const char between = mark == '.' ? ',' : '.';
  const bool grouped = cell.find(between) != std::string_view::npos;
  if (mark == '.' && !grouped) return parse_number(cell);
  const std::size_t sign = cell.starts_with('-') ? 1 : 0;
  const std::size_t point = std::min(cell.find(mark), cell.size());
  if (grouped &&
      (cell.rfind(between) > point || !is_grouped(cell.substr(sign, point - sign), between)))
    return std::nullopt;
  std::string plain(cell);
  std::erase(plain, between);
  std::ranges::replace(plain, ',', '.');
  return parse_number(plain);
}

}  // namespace

std::string_view take_content(std::string_view& text, std::string_view comment_marks) {
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (!line.empty() && !has(comment_marks, line.substr(0, 1))) return line;
  }
  return text;
}

std::optional<Count> parse_whole_real(std::string_view text) {
  if (!has(text, ".") && !has(text, "e+") && !has(text, "E+")) return std::nullopt;
  const std::optional<double> value = parse_number(text);
  if (!value || *value < 0 || *value >= 0x1p53 || *value != std::floor(*value)) return std::nullopt;
  return static_cast<Count>(*value);
}

std::optional<double> loose_number(std::string_view cell) {
  if (const std::optional<double> value = parse_number(cell)) return value;
  if (cell.empty() || cell.size() > 64 || !is_digit(cell.back())) return std::nullopt;
  const std::optional<double> value = with_mark(cell, ',');
  return value ? value : with_mark(cell, '.');
}

bool is_missing(std::string_view cell) {
  return cell.size() <= 8 && is_one_of(lowercase(cell), {"na", "nan", "-nan", "n/a", "#n/a", "null",
                                                         "none", "inf", "-inf", "\\n", "-", "<na>",
                                                         "?", "infinity", "+inf", "(null)"});
}

std::optional<double> matrix_value(std::string_view cell) {
  if (const std::optional<double> value = loose_number(cell)) return value;
  if (is_one_of(cell, {"TRUE", "True", "true"})) return 1;
  if (cell.empty() || is_missing(cell) || is_one_of(cell, {"FALSE", "False", "false"})) return 0;
  return std::nullopt;
}

bool is_sheet_error(std::string_view text) {
  return text.starts_with('#') &&
         is_one_of(text.substr(0, text.find_first_of(" \t,;|")),
                   {"#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"});
}

std::string counted(Count count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percent_encoded(std::string_view name) {
  std::string word;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto byte = static_cast<unsigned char>(name[i]);
    const bool no_break =
        name.substr(i, 2) == "\xC2\xA0" || (i > 0 && name.substr(i - 1, 2) == "\xC2\xA0");
    const bool formula = i == 0 && has("=+-@", name.substr(0, 1)) && !parse_number(name);
    const bool comment = i == 0 && name == "//";
    if (byte <= ' ' || no_break || formula || comment || has("%#\",;", name.substr(i, 1))) {
      word += fmt::format("%{:02X}", byte);
    } else {
      word += name[i];
    }
  }
  return word;
}

std::string percent_decoded(std::string_view word) {
  std::string name;
  for (std::size_t i = 0; i < word.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = word.data() + i + 1;
    const bool escape = word[i] == '%' && i + 2 < word.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    name += escape ? static_cast<char>(byte) : word[i];
    if (escape) i += 2;
  }
  return name;
}

Decimals::Decimals(const Input& input, const Values& options, char separator)
    : input_(input), separator_(separator), given_(options.contains("decimal")) {
  if (given_) mark_ = options.is("decimal", "comma") ? ',' : '.';
}

void Decimals::learn(std::string_view cell) {
  if (mark_ != 0 || cell.find_first_of(".,") == std::string_view::npos) return;
  const bool point = with_mark(cell, '.').has_value();
  const bool comma = with_mark(cell, ',').has_value();
  if (point != comma) mark_ = point ? '.' : ',';
}

std::optional<double> Decimals::read(std::string_view cell, Place place) {
  learn(cell);
  if (mark_ != 0) {
    const std::optional<double> value = with_mark(cell, mark_);
    if (!value && loose_number(cell)) {
      input_.fail(place, "{} does not have the decimal {} {}", in_quotes(cell),
                  mark_ == '.' ? "point" : "comma",
                  given_ ? "that --decimal names" : "that other weights have; use one throughout");
    }
    return value;
  }
  // Semicolons separate cells where commas are decimal marks, and points may mark thousands.
  const std::optional<double> point = with_mark(cell, '.');
  if (separator_ == ';' && has(cell, ",")) return with_mark(cell, ',');
  if (!point || cell.find(separator_ == ';' ? '.' : ',') == std::string_view::npos) return point;
  input_.fail(place, "{} may be {} or {}; give --decimal point or --decimal comma", in_quotes(cell),
              *point, with_mark(cell, ',').value_or(0));
}

std::optional<double> Decimals::read_ungrouped(std::string_view cell) {
  if (mark_ == 0 && has(cell, ".")) mark_ = '.';
  if (mark_ == 0 && has(cell, ",") && (separator_ == ';' || separator_ == '\t')) mark_ = ',';
  if (mark_ != ',') return parse_number(cell);
  return has(cell, ".") ? std::nullopt : with_mark(cell, ',');
}

}  // namespace netfray::io
