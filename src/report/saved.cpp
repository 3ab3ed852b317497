#include "report/saved.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "netfray/experiment.hpp"
#include "netfray/report.hpp"
#include "report/wording.hpp"
#include "transforms/catalogue.hpp"

namespace netfray::report {
namespace {

namespace fs = std::filesystem;

struct CsvReader {
  List texts;  // the columns where a name such as 007 must stay as it is
  Table table{};
  Table::Row row{};

  static void on_field(void* bytes, std::size_t size, void* reader) {
    auto& [texts, table, row] = *static_cast<CsvReader*>(reader);
    const std::string_view text(static_cast<const char*>(bytes), size);
    const bool is_name = row.size() >= table.columns.size() ||
                         std::ranges::count(texts, table.columns[row.size()]) > 0;
    const std::optional<double> real = is_name ? std::nullopt : parse_number(text);
    row.push_back(real ? Cell(*real) : text.empty() ? Cell() : Cell(std::string(unguarded(text))));
  }

  static void on_row(int /*terminator*/, void* reader) {
    auto& [texts, table, row] = *static_cast<CsvReader*>(reader);
    if (table.columns.empty()) {
      std::ranges::transform(row, std::back_inserter(table.columns), to_text);
    } else {
      table.rows.push_back(row);
    }
    row.clear();
  }
};

Values values_of(const Json& object) {
  Values values;
  for (const auto& [key, value] : object.items()) {
    values[key] = value.is_number()    ? Value(value.get<double>())
                  : value.is_boolean() ? Value(value.get<bool>())
                  : value.is_string()  ? Value(value.get<std::string>())
                                       : Value(value.dump());
  }
  return values;
}

SavedNetwork network_of(const Json& json, const std::set<std::string>& entry_names) {
  SavedNetwork network{.name = json.at("name"),
                       .model = json.value("model", ""),
                       .file = json.value("file", ""),
                       .parameters = values_of(json.at("parameters")),
                       .notes = json.value("notes", List()),
                       .realizations = json.at("realizations")};
  for (const Transform* transform : transforms_in(values_of(json)))
    extend(network.transformed, transform->label);
  for (const auto& [column, value] : json.at("swept").items()) {
    const std::string key = column.starts_with("model_") ? column.substr(6) : column;
    if (network.parameters.contains(key)) network.swept.push_back(key);
  }
  const std::string& name = network.name;
  for (std::size_t end = name.find(": "); end < name.size(); end = name.find(": ", end + 1)) {
    if (network.model.empty() && entry_names.contains(name.substr(0, end)))
      network.cohort = name.substr(0, end);
  }
  return network;
}

// Puts each row's network in place of its name. The manifest is UTF-8 even where a name is not, so
// two of its names may be equal; they are then taken in order.
void index_networks(Table& table, const Json& networks) {
  std::set<std::string> swept;
  for (const Json& network : networks) {
    for (const auto& [column, value] : network.at("swept").items()) swept.insert(column);
  }
  std::map<List, std::deque<std::int64_t>> unmet;
  for (std::size_t n = 0; n < networks.size(); ++n) {
    List key{networks[n].at("name").get<std::string>()};
    for (const std::string& column : swept) {
      const Cell cell = as_cell(networks[n].at("swept").value(column, Json()));
      key.push_back(to_text(number(cell) ? Cell(*number(cell)) : cell));
    }
    unmet[key].push_back(static_cast<std::int64_t>(n));
  }
  std::map<List, std::int64_t> met;
  for (Table::Row& cells : table.rows) {
    List key{to_text(cells.front())};
    for (const std::string& column : swept) key.push_back(RowView{&table, &cells}.text(column));
    const auto [place, is_new] = met.try_emplace(key);
    if (is_new) {
      key.front() = parsed(pretty(key.front()));
      std::deque<std::int64_t>& candidates = unmet[key];
      if (candidates.empty())
        refuse("a table has the network {}, but the manifest does not", in_quotes(key.front()));
      place->second = candidates.front();
      candidates.pop_front();
    }
    cells.front() = place->second;
  }
}

Table timings(const Json& units, std::vector<SavedNetwork>& networks) {
  Table table{{"network", "realization", "nodes", "edges", "seconds", "peak_memory"}};
  std::map<std::pair<std::size_t, std::int64_t>, Table::Row> draws;
  for (const Json& unit : units) {
    const std::size_t network = unit.at("network");
    List& notes = networks.at(network).notes;
    for (const std::string& note : unit.value("notes", List())) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
    Table::Row& row = draws[{network, unit.at("realization")}];
    if (row.empty()) {
      row = {static_cast<std::int64_t>(network),
             as_cell(unit.at("realization")),
             as_cell(unit.at("nodes")),
             as_cell(unit.at("edges")),
             unit.at("draw_seconds").get<double>(),
             0.0};
    }
    row[4] = *number(row[4]) + unit.at("seconds").get<double>();
    row[5] = std::max(*number(row[5]), unit.at("peak_memory").get<double>());
  }
  for (auto& [draw, row] : draws) table.rows.push_back(std::move(row));
  return table;
}

Config config_of(const Json& json) {
  Config config = parse_config(json.dump(), "manifest.json");
  config.settings = resolve(setting_parameters(), config.settings);
  for (Values& values : config.figures) values = resolve(figure_parameters(), values);
  for (Values& values : config.published) values = resolve(published_parameters(), values);
  for (std::size_t a = 0; a < config.analyses.size(); ++a) {
    const std::string kind = json.at("analyses")[a].at("kind");
    config.analyses[a] = resolve(analysis_parameters(kind), config.analyses[a]);
  }
  return config;
}

Saved read_folder(const fs::path& folder) {
  const Json manifest = parsed(read_file(folder / "manifest.json"));
  if (manifest.at("format").get<double>() > kResultsFormat) {
    refuse("written by a later netfray, in format {}; upgrade to open it",
           manifest.at("format").dump());
  }
  const Json& hardware = manifest.at("hardware");
  Saved saved{.folder = folder,
              .config = config_of(manifest.at("config")),
              .version = manifest.at("version"),
              .hardware = hardware.at("cpu"),
              .seconds = manifest.at("timings").at("seconds")};
  extend(saved.hardware, hardware.at("description").get<std::string>(), "; ");
  if (hardware.at("ranks") > 1)
    extend(saved.hardware, hardware.at("ranks").dump() + " ranks", "; ");
  for (const auto& [key, text] : manifest.at("conventions").items())
    saved.conventions.emplace_back(key, text);
  for (const Json& input : manifest.at("inputs"))
    saved.inputs.emplace_back(input.at("file"), input.at("sha256"));

  std::set<std::string> entry_names;
  for (const Json& entry : manifest.at("config").at("networks"))
    entry_names.insert(entry.value("name", ""));
  for (const Json& network : manifest.at("networks"))
    saved.networks.push_back(network_of(network, entry_names));

  const List files = manifest.value("tables", List());
  for (const AnalysisKind& kind : analysis_kinds()) {
    for (const TableSchema& schema : kind.tables) {
      const std::string file = schema.name + ".csv";
      if (!schema.in_report || std::ranges::count(files, file) == 0) continue;
      Table& table = saved.tables[schema.name] = read_table(folder / file, schema.texts);
      index_networks(table, manifest.at("networks"));
      if (schema.as_plotted != nullptr) saved.plotted[schema.name] = schema.as_plotted(table);
    }
  }
  saved.tables["timings"] = timings(manifest.at("timings").at("units"), saved.networks);
  return saved;
}

}  // namespace

bool SavedNetwork::sweeps(std::string_view key) const { return std::ranges::count(swept, key) > 0; }

std::string SavedNetwork::label(std::string_view but_for) const {
  std::string text = name;
  for (const std::string& key : swept) {
    if (key != but_for)
      extend(text, (key == "nodes" ? "N" : in_words(key)) + " = " + show(parameters.at(key)));
  }
  return text;
}

std::vector<RowView> Saved::rows(const std::string& table) const {
  return tables.contains(table) ? rows_of(tables.at(table)) : std::vector<RowView>();
}

std::string Saved::label_of(const Values& analysis) const {
  if (analysis.contains("name")) return analysis.text("name");
  const std::string& kind = analysis.text("kind");
  return fmt::format("{} {}", kind,
                     std::count_if(config.analyses.data(), &analysis + 1,
                                   [&](const Values& other) { return other.is("kind", kind); }));
}

const Values& Saved::analysis(std::string_view kind, const RowView& row) const {
  const std::string label = row.text("analysis");
  for (const Values& values : config.analyses) {
    if (values.is("kind", kind) && (label.empty() || label == label_of(values))) return values;
  }
  refuse("{}: a table has the analysis {}, but the manifest does not", folder.string(),
         in_quotes(label));
}

Saved read_saved(const fs::path& folder) {
  if (std::error_code ignored; !fs::exists(folder / "manifest.json", ignored)) {
    refuse("{} has no manifest.json; name the --out folder of a run that has finished",
           folder.string());
  }
  try {
    return read_folder(folder);
  } catch (const InputError& error) {
    refuse("{}: {}", folder.string(), error.what());
  } catch (const Json::exception& error) {
    refuse("{}: manifest.json is damaged ({:.200}); run the experiment again", folder.string(),
           error.what());
  } catch (const std::out_of_range&) {
    throw InputError(folder.string() + ": manifest.json is damaged; run the experiment again");
  }
}

Table read_table(const fs::path& file, List texts) {
  texts.insert(texts.end(), {"network", "analysis"});
  const std::string bytes = read_file(file);
  CsvReader reader{std::move(texts)};
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_parse(&parser, bytes.data(), bytes.size(), CsvReader::on_field, CsvReader::on_row, &reader);
  csv_fini(&parser, CsvReader::on_field, CsvReader::on_row, &reader);
  csv_free(&parser);
  for (std::size_t r = 0; r < reader.table.rows.size(); ++r) {
    if (reader.table.rows[r].size() != reader.table.columns.size()) {
      refuse("row {} of {} does not match its header; run the experiment again", r + 1,
             file.filename().string());
    }
  }
  return std::move(reader.table);
}

std::string show(const Value& value) {
  if (const auto* real = std::get_if<double>(&value))
    return *real == std::floor(*real) ? rounded(*real) : to_text(*real);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  std::string items;
  for (const std::string& item : std::get<List>(value)) extend(items, item);
  return items;
}

}  // namespace netfray::report
