#pragma once

// How names and numbers are shown to a reader.

#include <string>
#include <string_view>

namespace netfray::report {

/// Valid UTF-8 on one line: stray bytes become U+FFFD, and control characters spaces.
std::string printable(std::string_view text);

/// In characters, of printable text.
std::size_t length(std::string_view text);

/// Printable, and with its middle left out if it is longer than this.
std::string shortened(std::string_view text, std::size_t longest);

/// The words for a column, parameter or strategy.
std::string in_words(std::string_view key);

/// Whole numbers in full, with commas; others to four digits.
std::string rounded(double value);

/// "4.75 ± 0.05": the spread to two digits, and the value to the same place.
std::string with_spread(double value, double spread);

/// Adds a part to a text, with the separator between them if neither is empty.
void extend(std::string& text, std::string_view part, std::string_view separator = ", ");

/// Of a text that is printable.
std::u32string letters_of(std::string_view text);

}  // namespace netfray::report
