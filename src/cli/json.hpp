#pragma once

#include <nlohmann/json.hpp>

namespace netfray::cli {

using Json = nlohmann::ordered_json;

/// Of a Table or of Values.
Json json_of(const auto& value) { return Json::parse(to_json(value)); }

inline std::string plain_text(const Json& json) {
  return json.is_string() ? json.get<std::string>() : json.dump();
}

inline std::string indented(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace netfray::cli
