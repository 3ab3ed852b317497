#pragma once

// The lines, words and numbers of a text.

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "core/text.hpp"
#include "io/input.hpp"
#include "netfray/parameters.hpp"

namespace netfray::io {

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Takes the first line off the text.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Takes the first word off the text; empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  std::size_t begin = 0;
  while (begin < text.size() && is_space(text[begin])) ++begin;
  std::size_t end = begin;
  while (end < text.size() && !is_space(text[end])) ++end;
  const std::string_view word = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return word;
}

/// The value of a text of 1 to 19 digits.
inline std::optional<Count> parse_count(std::string_view text) {
  if (text.empty() || text.size() > 19) return std::nullopt;
  Count value = 0;
  for (const char letter : text) {
    if (!is_digit(letter)) return std::nullopt;
    value = value * 10 + (letter - '0');
  }
  return value;
}

/// Takes lines off the text up to one that is neither blank nor a comment, and gives it trimmed;
/// empty at the end.
std::string_view take_content(std::string_view& text, std::string_view comment_marks);

/// The value of a whole number that was written as a real: "12.0" or "1.2e+01", but not "12E3",
/// which is more often a code.
std::optional<Count> parse_whole_real(std::string_view text);

/// A cell's value under either decimal mark: enough to tell numbers from text, and zero from the
/// rest.
std::optional<double> loose_number(std::string_view cell);

/// NA, NaN, Inf and the like.
bool is_missing(std::string_view cell);

/// A matrix's cell: a number, TRUE or FALSE; or 0 if it is blank or missing.
std::optional<double> matrix_value(std::string_view cell);

/// Whether a column's lowercase heading says that its numbers are times.
inline bool is_time(std::string_view heading) {
  return is_one_of(heading, {"time", "timestamp", "year"});
}

/// Whether the text begins with what a spreadsheet shows for a failed formula, such as #REF!.
bool is_sheet_error(std::string_view text);

/// For a message: the word in quotes, or "missing".
inline std::string or_missing(std::string_view word) {
  return word.empty() ? "missing" : in_quotes(word);
}

/// "1 loop", "2 loops".
std::string counted(Count count, std::string_view noun);

/// One word with no spaces, quotes, separators or comment marks: those become %20 and so on.
std::string percent_encoded(std::string_view name);
std::string percent_decoded(std::string_view word);

/// Reads a table's numbers, which may have a decimal comma or a mark between thousands.
class Decimals {
 public:
  Decimals(const Input& input, const Values& options, char separator);

  /// Takes note of the mark that a cell shows beyond doubt. Show it a sample before reading.
  void learn(std::string_view cell);

  /// Nothing if the cell is no number. Refuses one such as 1,234 that could be two.
  std::optional<double> read(std::string_view cell, Place place);

  /// For numbers that never have their thousands marked. Nothing if the cell is no number, or has
  /// another mark than those before it. Only tabs and semicolons allow a comma.
  std::optional<double> read_ungrouped(std::string_view cell);

 private:
  const Input& input_;
  char separator_;
  char mark_ = 0;
  bool given_ = false;
};

}  // namespace netfray::io
