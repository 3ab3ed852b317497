#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <string>

#include "netfray/parameters.hpp"
#include "netfray/table.hpp"

namespace netfray {

using Json = nlohmann::ordered_json;

/// Whole numbers come out as integers, and so do a list's numbers.
Json as_json(const Values& values);
Json as_json(const Cell& cell);

/// An object, by column.
Json as_json(const Table& table, const Table::Row& row);

Cell as_cell(const Json& json);

/// Throws Json::exception. It spares every other file the time to compile a parser.
Json parsed(std::string_view text);

/// A results folder's manifest, less the logs of its units, which may be very many and go to `take`
/// one by one. Throws Json::exception, or InputError if the file does not open.
Json read_manifest(const std::filesystem::path& file, const std::function<void(const Json&)>& take);

/// Indented. Bytes that are not UTF-8 become U+FFFD.
std::string pretty(const Json& json);

}  // namespace netfray
