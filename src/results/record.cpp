#include "core/json.hpp"
#include "results/output.hpp"

namespace netfray {

std::string encode(const Record& record) {
  Json tables = Json::array();
  for (const auto& [name, table, keys] : record.output.tables) {
    Json cells = Json::array();
    for (const Table::Row& row : table.rows) {
      for (const Cell& cell : row) cells.push_back(as_json(cell));
    }
    tables.push_back(
        {{"name", name}, {"columns", table.columns}, {"keys", keys ? Json(*keys) : Json()}});
    tables.back()["cells"] = std::move(cells);
  }
  Json json{{"files", record.output.files}, {"notes", record.output.notes}, {"log", record.log}};
  json["tables"] = std::move(tables);
  json["revisions"] = record.revisions;
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

Record decode(std::string_view bytes) {
  const Json json = Json::from_cbor(bytes);
  Record record{{.files = json.at("files"), .notes = json.at("notes")},
                json.at("log"),
                json.value("revisions", List())};
  for (const Json& saved : json.at("tables")) {
    ResultRows& rows = record.output.tables.emplace_back();
    rows.name = saved.at("name");
    rows.table.columns = saved.at("columns");
    if (!saved.at("keys").is_null()) rows.keys = saved.at("keys").get<List>();
    Table& table = rows.table;
    for (const Json& cell : saved.at("cells")) {
      if (table.rows.empty() || table.rows.back().size() == table.columns.size())
        table.rows.emplace_back();
      table.rows.back().push_back(as_cell(cell));
    }
  }
  return record;
}

}  // namespace netfray
