#include "report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "netfray/metrics.hpp"
#include "netfray/orders.hpp"

namespace netfray::report {
namespace {

constexpr std::pair<std::string_view, std::string_view> kWords[] = {
    {"alpha", "α"},
    {"beta", "β"},
    {"gamma", "γ"},
    {"mu", "μ"},
    {"small_worldness", "small-worldness"}};

bool continues(char byte) { return (byte & 0xC0) == 0x80; }

// The bytes of the first character, or 0 if they are not one that XML allows.
std::size_t character_size(std::string_view text) {
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto first = static_cast<unsigned char>(text[0]);
  const std::size_t size = std::countl_one(first);
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  char32_t code = first & (0x7F >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!continues(byte)) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  const bool reserved = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF;
  return code < kLeast[size] || code > 0x10FFFF || reserved ? 0 : size;
}

std::string with_commas(std::string number) {
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  for (std::size_t end = std::min(number.find('.'), number.size()); end > first + 3; end -= 3)
    number.insert(end - 3, ",");
  return number;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    const bool control = size == 1 && (text[0] < ' ' || text[0] == 0x7F);
    clean += size == 0 ? "\uFFFD" : control ? " " : text.substr(0, size);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return clean;
}

std::u32string letters_of(std::string_view text) {
  std::u32string letters;
  for (const char byte : text) {
    const auto bits = static_cast<unsigned char>(byte);
    if (!continues(byte)) letters += U'\0';
    letters.back() = letters.back() << 6 | (bits & 0x7F >> std::countl_one(bits));
  }
  return letters;
}

std::size_t length(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues);
}

std::string shortened(std::string_view text, std::size_t longest) {
  std::string clean = printable(text);
  const std::size_t characters = length(clean);
  if (characters <= longest) return clean;
  const auto offset = [&](std::size_t character) {
    std::size_t at = 0;
    for (; character > 0; --character) at += character_size(std::string_view(clean).substr(at));
    return at;
  };
  return clean.substr(0, offset(longest / 2)) + "…" +
         clean.substr(offset(characters - (longest - 1) / 2));
}

std::string in_words(std::string_view key) {
  for (const auto& [known, words] : kWords) {
    if (known == key) return std::string(words);
  }
  if (constexpr std::string_view kEnding = "_normalized"; key.ends_with(kEnding))
    return in_words(key.substr(0, key.size() - kEnding.size())) + " / null";
  std::string words(key);
  for (const Metric& metric : metrics()) {
    if (metric.name == key && !metric.label.empty()) words = metric.label;
  }
  for (const Strategy& strategy : strategies()) {
    if (strategy.name == key && !strategy.label.empty()) words = strategy.label;
  }
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string rounded(double value) {
  const bool whole = value == std::floor(value) || std::abs(value) >= 1000;
  return whole ? with_commas(fmt::format("{:.0f}", value)) : fmt::format("{:.4g}", value);
}

std::string with_spread(double value, double spread) {
  if (!(spread > 1e-12 * std::abs(value))) return rounded(value);
  const int places = std::max(0, 1 - static_cast<int>(std::floor(std::log10(spread))));
  if (std::abs(value) < 0.5 * std::pow(10, -places)) value = 0;  // not -0.00
  return with_commas(fmt::format("{:.{}f}", value, places)) + " ± " +
         with_commas(fmt::format("{:.{}f}", spread, places));
}

void extend(std::string& text, std::string_view part, std::string_view separator) {
  if (!text.empty() && !part.empty()) text += separator;
  text += part;
}

}  // namespace netfray::report
