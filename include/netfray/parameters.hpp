#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace netfray {

using List = std::vector<std::string>;
using Value = std::variant<bool, double, std::string, List>;

/// Values by config key.
struct Values : std::map<std::string, Value, std::less<>> {
  using map::map;

  bool flag(std::string_view key) const { return contains(key) && get<bool>(key); }
  double real(std::string_view key) const { return get<double>(key); }
  std::uint64_t count(std::string_view key) const { return static_cast<std::uint64_t>(real(key)); }
  const std::string& text(std::string_view key) const { return get<std::string>(key); }
  const List& list(std::string_view key) const { return get<List>(key); }

  /// Whether the key is present and holds this word.
  bool is(std::string_view key, std::string_view word) const;

 private:
  template <class T>
  const T& get(std::string_view key) const {
    return std::get<T>(at(std::string(key)));
  }
};

enum class Kind { flag, count, real, word, text, path, list };

struct Range {
  double min = 0;
  double max = std::numeric_limits<double>::infinity();
  bool above_min = false;  ///< min itself is left out
};

/// What a file that netfray writes holds.
enum class OutputKind { network, node_table, coordinates };

/// A config key, which is also an option: mean_degree is --mean-degree. The config check, the help
/// and the schema all follow from these.
struct Parameter {
  std::string_view key;
  Kind kind;
  std::string_view help;
  std::optional<Value> fallback{};
  bool required = false;
  Range range{};
  /// What a word or a list's items may be; for a number, the words that may stand in its place.
  std::vector<std::string_view> words{};
  bool either_way = false;  ///< a flag for which false means something else than its absence
  std::optional<OutputKind> writes{};  ///< for a path that is written, not read
};

/// A key of each kind, whose default, if it has one, must be of that kind.
Parameter flag_key(std::string_view key, std::string_view help, std::optional<bool> usual = {});
Parameter count_key(std::string_view key, std::string_view help, Range range = {},
                    std::optional<double> usual = {});
Parameter real_key(std::string_view key, std::string_view help, Range range = {},
                   std::optional<double> usual = {});
Parameter word_key(std::string_view key, std::string_view help, std::vector<std::string_view> words,
                   std::optional<std::string> usual = {});
Parameter text_key(std::string_view key, std::string_view help,
                   std::optional<std::string> usual = {});
Parameter path_key(std::string_view key, std::string_view help);
Parameter output_key(std::string_view key, std::string_view help, OutputKind kind);
Parameter list_key(std::string_view key, std::string_view help,
                   std::vector<std::string_view> words = {});
Parameter required(Parameter parameter);
Parameter with_default(Parameter list, List usual);

/// What a parameter accepts, as a phrase: "a number above 2".
std::string describe(const Parameter& parameter);

/// Checks keys, types and ranges, reads numbers given as text, and fills in the defaults.
/// Throws InputError.
Values resolve(std::span<const Parameter> parameters, const Values& given);

std::vector<Parameter> joined(const auto&... lists) {
  std::vector<Parameter> all;
  (all.insert(all.end(), lists.begin(), lists.end()), ...);
  return all;
}

/// The keys that have defaults, with those.
Values defaults(std::span<const Parameter> parameters);

/// One object. Whole numbers come out as integers.
std::string to_json(const Values& values);

/// Those of the values that are keys of these parameters.
Values only(std::span<const Parameter> parameters, const Values& values);

/// Throws the InputError for a name that is not among the known ones, naming the nearest.
[[noreturn]] void refuse_unknown(std::string_view what, std::string_view name,
                                 std::span<const std::string_view> known);

/// The names of a catalogue's entries.
template <class Entry>
std::vector<std::string_view> names_of(std::span<const Entry> entries) {
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const Entry& entry : entries) names.push_back(entry.name);
  return names;
}

/// Throws InputError, naming the nearest entry.
template <class Entry>
const Entry& find_named(std::string_view what, std::string_view name,
                        std::span<const Entry> entries) {
  for (const Entry& entry : entries) {
    if (entry.name == name) return entry;
  }
  refuse_unknown(what, name, names_of(entries));
}

}  // namespace netfray
