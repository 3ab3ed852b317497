#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <string>
#include <string_view>

#include "netfray/table_stream.hpp"

namespace netfray::cli {

/// A line on standard error.
void tell(std::string_view message);

/// A line with the time remaining, if standard error is a terminal. It goes at 1, or on tell().
void show_progress(double done);

/// To standard output. Throws if it cannot be written, unless its reader has left, as head does.
void print(std::string_view text);

/// Aligned columns, for people: reals to ten digits, and a dash for what is undefined.
std::string aligned(const Table& table);
void print_aligned(const TableStream& table);

using Json = nlohmann::ordered_json;

/// Of a Table or of Values.
Json json_of(const auto& value) { return Json::parse(to_json(value)); }

inline std::string plain_text(const Json& json) {
  return json.is_string() ? json.get<std::string>() : json.dump();
}

inline std::string indented(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// An object, with each table as a further key: indented(), but a few rows at a time.
void print_json(const Json& object, const std::map<std::string, TableStream, std::less<>>& tables);

}  // namespace netfray::cli
