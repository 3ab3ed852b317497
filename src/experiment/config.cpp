// From JSON to a Config. The keys are checked later, when it is planned.

#include "netfray/config.hpp"

#include <fmt/format.h>

#include <set>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"

namespace netfray {
namespace {

constexpr std::size_t kLargestConfig = 4 << 20;
constexpr int kDeepest = 8;
constexpr std::size_t kMostObjects = 20'000;
constexpr std::size_t kMostKeys = 200;
constexpr std::string_view kRanged[] = {"fractions", "removed", "thresholds",
                                        "tolerance", "density", "min_weight"};

// The parser alone would keep the last of two equal keys, and follow any nesting.
class Watcher {
 public:
  bool operator()(int depth, Json::parse_event_t event, const Json& met) {
    if (depth > kDeepest) refuse("nested deeper than the limit of {}", kDeepest);
    if (event == Json::parse_event_t::object_start) {
      if (++objects_ > kMostObjects) refuse("more than the limit of {} objects", kMostObjects);
      keys_.emplace_back();
    } else if (event == Json::parse_event_t::object_end) {
      keys_.pop_back();
    } else if (event == Json::parse_event_t::key) {
      const auto& key = met.get_ref<const std::string&>();
      if (!keys_.back().insert(key).second)
        refuse("the key {} stands twice in one object; keep one", in_quotes(key));
      if (keys_.back().size() > kMostKeys)
        refuse("an object has more than the limit of {} keys", kMostKeys);
    }
    return true;
  }

 private:
  std::vector<std::set<std::string>> keys_;
  std::size_t objects_ = 0;
};

void check_size(std::size_t bytes) {
  if (bytes > kLargestConfig)
    refuse("larger than the limit of {} MiB for a config", kLargestConfig >> 20);
}

Json parse_json(std::string_view text) {
  check_size(text.size());
  if (text.find('\0') != std::string_view::npos)
    throw InputError("holds zero bytes, as UTF-16 or a binary file does; save it as UTF-8 text");
  try {
    return Json::parse(text, Watcher(), true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    refuse(
        "{:.300}. A config is JSON in UTF-8, with straight double quotes and no comma before ] or "
        "}}",
        message.substr(message.find("] ") + 2));
  }
}

std::string range_text(const std::string& key, const Json& range) {
  constexpr std::string_view kParts[] = {"from", "to", "step"};
  for (const auto& [part, value] : range.items()) {
    if (std::ranges::count(kParts, part) == 0)
      refuse_unknown(fmt::format("key of \"{}\":", key), part, kParts);
    if (!value.is_number() && !value.is_string())
      refuse(R"("{}" of "{}" must be a number)", part, key);
  }
  const bool fractions = key == "fractions";
  if (!fractions && !range.contains("to")) refuse(R"("{}" lacks its "to")", key);
  const auto part = [&](const char* name, double usual) {
    return to_text(as_cell(range.value(name, Json(usual))));
  };
  return fmt::format("{}:{}:{}", part("from", 0), part("to", 1),
                     part("step", fractions ? 0.01 : 1));
}

std::string item_text(const std::string& key, const Json& item) {
  if (item.is_string()) return item.get<std::string>();
  if (item.is_number()) return fmt::to_string(item.get<double>());
  if (item.is_object() && std::ranges::count(kRanged, key) > 0) return range_text(key, item);
  refuse("{} cannot hold {} {}", in_quotes(key), item.is_null() ? "a" : "a nested or listed",
         item.type_name());
}

Value read_value(const std::string& key, const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned() && key == "seed") return json.dump();  // a double would round it
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_null())
    throw InputError(in_quotes(key) + " is null; give it a value, or leave it out");
  if (json.is_object()) return List{item_text(key, json)};
  List items;
  for (const Json& item : json) items.push_back(item_text(key, item));
  return items;
}

std::vector<Values> read_entries(const std::string& section, const Json& json) {
  if (!json.is_array()) refuse("\"{}\" must be a list: [{{...}}, ...]", section);
  std::vector<Values> entries;
  for (const Json& entry : json) {
    entries.push_back(at_place(fmt::format("{}[{}]", section, entries.size()), [&] {
      if (!entry.is_object()) refuse("must be an object, {{...}}, not a {}", entry.type_name());
      Values values;
      for (const auto& [key, value] : entry.items()) values[key] = read_value(key, value);
      return values;
    }));
  }
  return entries;
}

// The config of a results folder's manifest, if the file is one.
std::optional<std::string> saved_config(const std::filesystem::path& file) try {
  if (file.filename() != "manifest.json") return {};
  return read_manifest(file, [](const Json&) {}).at("config").dump();
} catch (const Json::exception&) {
  return {};
}

}  // namespace

Config parse_config(std::string_view text, std::string origin) {
  Config config{.origin = std::move(origin)};
  at_place(config.origin, [&] {
    const Json json = parse_json(text);
    if (!json.is_object())
      throw InputError(R"(a config is one object: {"networks": [...], "analyses": [...]})");
    std::vector<std::string_view> known{"networks", "analyses", "figures", "published"};
    for (const Parameter& setting : setting_parameters()) known.push_back(setting.key);
    for (const auto& [key, value] : json.items()) {
      if (key == "$schema") continue;
      if (std::ranges::count(known, key) == 0) refuse_unknown("key", key, known);
      if (key == "networks") {
        for (Values& values : read_entries(key, value))
          config.networks.push_back({std::move(values)});
      } else if (key == "analyses") {
        config.analyses = read_entries(key, value);
      } else if (key == "figures") {
        config.figures = read_entries(key, value);
      } else if (key == "published") {
        config.published = read_entries(key, value);
      } else {
        config.settings[key] = read_value(key, value);
      }
    }
  });
  return config;
}

Config read_config(const std::filesystem::path& file) {
  const std::optional<std::string> saved = saved_config(file);
  std::error_code unknown;
  const auto size = std::filesystem::file_size(file, unknown);
  if (!saved && !unknown) at_place(file.string(), [&] { check_size(size); });
  Config config = parse_config(saved ? *saved : read_file(file), file.string());
  config.folder = file.parent_path();
  return config;
}

}  // namespace netfray
