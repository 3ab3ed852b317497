#include "core/json.hpp"

#include <cmath>

#include "core/files.hpp"
#include "core/text.hpp"

namespace netfray {
namespace {

Json item_json(bool flag) { return flag; }

Json item_json(double number) {
  const bool whole = number == std::floor(number) && std::abs(number) <= 0x1p53;
  return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

Json item_json(const std::string& text) { return text; }

Json item_json(const List& list) {
  Json items = Json::array();
  for (const std::string& item : list) {
    const std::optional<double> number = parse_number(item);
    items.push_back(number && to_text(*number) == item ? item_json(*number) : Json(item));
  }
  return items;
}

}  // namespace

Json as_json(const Values& values) {
  Json object = Json::object();
  for (const auto& [key, value] : values)
    object[key] = std::visit([](const auto& item) { return item_json(item); }, value);
  return object;
}

Json as_json(const Cell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return *whole;
  if (const auto* real = std::get_if<double>(&cell)) return *real;
  if (const auto* text = std::get_if<std::string>(&cell)) return *text;
  return nullptr;
}

Json as_json(const Table& table, const Table::Row& row) {
  Json object = Json::object();
  for (std::size_t i = 0; i < row.size(); ++i) object[table.columns[i]] = as_json(row[i]);
  return object;
}

Cell as_cell(const Json& json) {
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  return {};
}

Json parsed(std::string_view text) { return Json::parse(text); }

Json read_manifest(const std::filesystem::path& file,
                   const std::function<void(const Json&)>& take) {
  bool in_units = false;
  return Json::parse(open_file(file), [&](int depth, Json::parse_event_t event, const Json& met) {
    if (event == Json::parse_event_t::key && depth <= 2) in_units = met == "units";
    if (!in_units || event != Json::parse_event_t::object_end || depth != 3) return true;
    take(met);
    return false;
  });
}

std::string pretty(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_json(const Values& values) { return pretty(as_json(values)); }

std::string to_json(const Table& table) {
  Json rows = Json::array();
  for (const Table::Row& row : table.rows) rows.push_back(as_json(table, row));
  return pretty(rows);
}

}  // namespace netfray
