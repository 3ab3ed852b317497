#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "netfray/journal.hpp"

namespace netfray {

inline bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

/// Without the spaces around it, no-break spaces included.
inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kNoBreak = "\xC2\xA0";
  while (!text.empty() && (is_space(text.front()) || text.starts_with(kNoBreak)))
    text.remove_prefix(is_space(text.front()) ? 1 : 2);
  while (!text.empty() && (is_space(text.back()) || text.ends_with(kNoBreak)))
    text.remove_suffix(is_space(text.back()) ? 1 : 2);
  return text;
}

std::string lowercase(std::string_view text);

/// A word that a user typed, as netfray spells it: " BA" is "ba".
inline std::string as_word(std::string_view typed) { return lowercase(trimmed(typed)); }

/// The finite number that is the whole text, as in "12", "+0.5" or "1e5". Ignores the locale.
std::optional<double> parse_number(std::string_view text);

/// A user's text for a message: in quotes, cut if long, with control characters made harmless.
std::string in_quotes(std::string_view text);

}  // namespace netfray
