#include "netfray/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/refuse.hpp"
#include "core/text.hpp"

namespace netfray {
namespace {

// Past this, doubles skip whole numbers.
constexpr double kLargestCount = 0x1p53;
constexpr std::size_t kMostOffered = 4;
constexpr std::size_t kMostListed = 12;

// The letters to drop and to add.
std::size_t edit_distance(std::string_view typed, std::string_view known) {
  std::vector<std::size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t changed = diagonal + (letter == known[j - 1] ? 0 : 2);
      diagonal = row[j];
      row[j] = std::min({changed, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// Those that differ by a slip of the fingers, or else that are mostly alike; the nearest first.
List close_names(std::string_view name, std::span<const std::string_view> known) {
  const auto bare = [](std::string_view word) {
    return lowercase(word.substr(std::min(word.find_first_not_of('-'), word.size()), 64));
  };
  const std::string typed = bare(name);
  std::multimap<std::size_t, std::string_view> slips;
  std::multimap<std::size_t, std::string_view> alike;
  for (const std::string_view word : known) {
    const std::string other = bare(word);
    const std::size_t distance = edit_distance(typed, other);
    const std::size_t shorter = std::min(typed.size(), other.size());
    const bool part =
        shorter >= 3 && (other.find(typed) < other.size() || typed.starts_with(other));
    if (distance <= 2 && shorter >= 2) {
      slips.emplace(distance, word);
    } else if (part || 4 * distance <= typed.size() + other.size()) {
      alike.emplace(distance, word);
    }
  }
  List names;
  for (const auto& [distance, word] : slips.empty() ? alike : slips) {
    if (names.size() < kMostOffered) names.push_back(in_quotes(word));
  }
  return names;
}

std::string describe_number(const Parameter& parameter) {
  const auto [min, max, above_min] = parameter.range;
  std::string text = parameter.kind == Kind::count ? "a whole number" : "a number";
  if (std::isinf(max))
    return text + fmt::format(fmt::runtime(above_min ? " above {}" : " of {} or more"), min);
  return text + fmt::format(fmt::runtime(above_min ? " above {} and up to {}" : " from {} to {}"),
                            min, max);
}

std::string show(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return in_quotes(*text);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  if (const auto* flag = std::get_if<bool>(&value)) return fmt::format("{}", *flag);
  return std::get<List>(value).empty() ? "an empty list" : "a list";
}

bool is_word(const Parameter& parameter, std::string_view text) {
  return std::ranges::find(parameter.words, text) != parameter.words.end();
}

std::optional<Value> as_number(const Parameter& parameter, const Value& value) {
  std::optional<double> number;
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (is_word(parameter, as_word(*text))) return as_word(*text);
    number = parse_number(trimmed(*text));
  } else if (const auto* real = std::get_if<double>(&value); real && std::isfinite(*real)) {
    number = *real;
  }
  const auto [min, max, above_min] = parameter.range;
  if (!number || *number < min || *number > max || (above_min && *number == min)) return {};
  if (parameter.kind == Kind::count && (*number != std::floor(*number) || *number > kLargestCount))
    return {};
  return *number;
}

std::optional<Value> as_list(const Parameter& parameter, const Value& value) {
  List items;
  if (const auto* list = std::get_if<List>(&value)) items = *list;
  if (const auto* number = std::get_if<double>(&value)) items = {fmt::format("{}", *number)};
  if (const auto* text = std::get_if<std::string>(&value)) {
    for (std::size_t begin = 0; begin <= text->size();) {
      const std::size_t end = std::min(text->find(',', begin), text->size());
      items.emplace_back(trimmed(std::string_view(*text).substr(begin, end - begin)));
      begin = end + 1;
    }
  }
  if (items.empty()) return {};
  if (parameter.words.empty()) return items;
  for (std::string& item : items) {
    if (!is_word(parameter, as_word(item)))
      refuse_unknown(fmt::format("value of \"{}\":", parameter.key), item, parameter.words);
    item = as_word(item);
  }
  return items;
}

std::optional<Value> converted(const Parameter& parameter, const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  switch (parameter.kind) {
    case Kind::flag:
      return std::holds_alternative<bool>(value) ? std::optional(value) : std::nullopt;
    case Kind::count:
    case Kind::real: return as_number(parameter, value);
    case Kind::list: return as_list(parameter, value);
    case Kind::word:
      if (text && is_word(parameter, as_word(*text))) return as_word(*text);
      if (const auto* flag = std::get_if<bool>(&value); flag && is_word(parameter, "yes"))
        return *flag ? "yes" : "no";
      return {};
    case Kind::text:
    case Kind::path:
      if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
      return text && !text->empty() ? std::optional(value) : std::nullopt;
  }
  return {};
}

}  // namespace

bool Values::is(std::string_view key, std::string_view word) const {
  const auto found = find(key);
  const auto* text = found == end() ? nullptr : std::get_if<std::string>(&found->second);
  return text != nullptr && *text == word;
}

Parameter flag_key(std::string_view key, std::string_view help, std::optional<bool> usual) {
  return {key, Kind::flag, help, usual};
}
Parameter count_key(std::string_view key, std::string_view help, Range range,
                    std::optional<double> usual) {
  return {key, Kind::count, help, usual, false, range};
}
Parameter real_key(std::string_view key, std::string_view help, Range range,
                   std::optional<double> usual) {
  return {key, Kind::real, help, usual, false, range};
}
Parameter word_key(std::string_view key, std::string_view help, std::vector<std::string_view> words,
                   std::optional<std::string> usual) {
  return {key, Kind::word, help, std::move(usual), false, {}, std::move(words)};
}
Parameter text_key(std::string_view key, std::string_view help, std::optional<std::string> usual) {
  return {key, Kind::text, help, std::move(usual)};
}
Parameter path_key(std::string_view key, std::string_view help) { return {key, Kind::path, help}; }
Parameter output_key(std::string_view key, std::string_view help, OutputKind kind) {
  return {.key = key, .kind = Kind::path, .help = help, .writes = kind};
}
Parameter list_key(std::string_view key, std::string_view help,
                   std::vector<std::string_view> words) {
  return {.key = key, .kind = Kind::list, .help = help, .words = std::move(words)};
}
Parameter required(Parameter parameter) {
  parameter.required = true;
  return parameter;
}

Parameter with_default(Parameter list, List usual) {
  list.fallback = std::move(usual);
  return list;
}

std::string describe(const Parameter& parameter) {
  const std::string words = fmt::format("{}", fmt::join(parameter.words, ", "));
  switch (parameter.kind) {
    case Kind::flag: return "true or false";
    case Kind::count:
    case Kind::real: return describe_number(parameter) + (words.empty() ? "" : ", or: " + words);
    case Kind::word: return "one of: " + words;
    case Kind::text: return "text";
    case Kind::path: return "a file's name";
    case Kind::list: return words.empty() ? "a list of one or more" : "a list of: " + words;
  }
  return {};
}

Values resolve(std::span<const Parameter> parameters, const Values& given) {
  std::vector<std::string_view> keys;
  for (const Parameter& parameter : parameters) keys.push_back(parameter.key);
  for (const auto& [key, value] : given) {
    if (std::ranges::find(keys, key) == keys.end()) refuse_unknown("key", key, keys);
  }

  Values resolved;
  for (const Parameter& parameter : parameters) {
    if (const auto found = given.find(parameter.key); found != given.end()) {
      const std::optional<Value> value = converted(parameter, found->second);
      if (!value) {
        refuse("\"{}\" is {}, but must be {}", parameter.key, show(found->second),
               describe(parameter));
      }
      resolved.emplace(parameter.key, *value);
    } else if (parameter.fallback) {
      resolved.emplace(parameter.key, *parameter.fallback);
    } else if (parameter.required) {
      refuse("\"{}\" is missing ({}); it must be {}", parameter.key, parameter.help,
             describe(parameter));
    }
  }
  return resolved;
}

Values defaults(std::span<const Parameter> parameters) {
  Values usual;
  for (const Parameter& parameter : parameters) {
    if (parameter.fallback) usual.emplace(parameter.key, *parameter.fallback);
  }
  return usual;
}

Values only(std::span<const Parameter> parameters, const Values& values) {
  Values kept;
  for (const Parameter& parameter : parameters) {
    if (const auto found = values.find(parameter.key); found != values.end()) kept.insert(*found);
  }
  return kept;
}

void refuse_unknown(std::string_view what, std::string_view name,
                    std::span<const std::string_view> known) {
  const std::string unknown = fmt::format("unknown {} {}", what, in_quotes(name));
  if (const List close = close_names(name, known); !close.empty())
    refuse("{}; did you mean {}?", unknown, fmt::join(close, " or "));
  if (known.empty() || known.size() > kMostListed) throw InputError(unknown);
  refuse("{}; known: {}", unknown, fmt::join(known, ", "));
}

}  // namespace netfray
