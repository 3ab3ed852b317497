#include "report/saved.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "core/json.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"
#include "experiment/paths.hpp"
#include "netfray/experiment.hpp"
#include "netfray/report.hpp"
#include "report/csv.hpp"
#include "report/wording.hpp"
#include "transforms/catalogue.hpp"

namespace netfray::report {
namespace {

namespace fs = std::filesystem;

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

SavedNetwork network_of(const Json& json, const std::set<std::string>& entry_names,
                        bool several_entries) {
  SavedNetwork network{.name = json.at("name"),
                       .model = json.value("model", ""),
                       .file = json.value("file", ""),
                       .parameters = with_base_names(values_of(json.at("parameters"))),
                       .notes = json.value("notes", List()),
                       .realizations = json.at("realizations")};
  for (const Transform* transform : transforms_in(values_of(json)))
    extend(network.transformed, transform->label);
  for (const auto& [column, value] : json.at("swept").items()) {
    const Cell cell = as_cell(value);
    network.swept_cells[column] = to_text(number(cell) ? Cell(*number(cell)) : cell);
    const std::string key = column.starts_with("model_") ? column.substr(6) : column;
    if (json.contains(key) && value.is_number())
      network.parameters.emplace(key, value.get<double>());
    if (network.parameters.contains(key)) network.swept.push_back(key);
  }
  const std::string& name = network.name;
  for (std::size_t end = name.find(": "); end < name.size(); end = name.find(": ", end + 1)) {
    if (network.model.empty() && entry_names.contains(name.substr(0, end)))
      network.cohort = name.substr(0, end);
  }
  if (json.contains("cohort")) {
    network.cohort = json.at("cohort");
    const Json group = json.at("labels").value("group", Json());
    if (group != network.cohort && (several_entries || !group.is_string()))
      network.pool = network.cohort;
    if (group.is_string()) extend(network.pool, group.get<std::string>());
  }
  return network;
}

// Finds each row's network. The manifest is UTF-8 even where a name is not, so two of its names may
// be equal; they are then taken in order.
class NetworkIndex {
 public:
  explicit NetworkIndex(const std::vector<SavedNetwork>& networks) {
    for (const SavedNetwork& network : networks) {
      for (const auto& [column, text] : network.swept_cells) swept_.insert(column);
    }
    for (std::size_t n = 0; n < networks.size(); ++n) {
      const auto& cells = networks[n].swept_cells;
      List key{networks[n].name};
      for (const std::string& column : swept_)
        key.push_back(cells.contains(column) ? cells.at(column) : "");
      unmet_[key].push_back(static_cast<std::int64_t>(n));
    }
  }

  std::int64_t of(const RowView& row) {
    List key{to_text(row.cells->front())};
    for (const std::string& column : swept_) key.push_back(row.text(column));
    const auto [place, is_new] = met_.try_emplace(key);
    if (is_new) {
      key.front() = parsed(pretty(key.front()));
      std::deque<std::int64_t>& candidates = unmet_[key];
      if (candidates.empty())
        refuse("a table has the network {}, but the manifest does not", in_quotes(key.front()));
      place->second = candidates.front();
      candidates.pop_front();
    }
    return place->second;
  }

 private:
  std::set<std::string> swept_;
  std::map<List, std::deque<std::int64_t>> unmet_;
  std::map<List, std::int64_t> met_;
};

// Sums the logs of each realization's units, which come together.
struct UnitLogs {
  Table draw{{"network", "realization", "nodes", "edges", "seconds", "peak_memory"}};
  FoldedTable timings{};
  std::map<std::size_t, List> notes{};
  std::map<std::size_t, double> least_peaks{};

  void add(const Json& unit) {
    const std::size_t network = unit.at("network");
    for (const std::string& note : unit.value("notes", List())) {
      if (std::ranges::count(notes[network], note) == 0) notes[network].push_back(note);
    }
    const auto real = [&](const char* key) { return unit.at(key).get<double>(); };
    const Table::Row next{whole(network), real("realization"),  real("nodes"),
                          real("edges"),  real("draw_seconds"), 0.0};
    if (!draw.rows.empty() && !std::equal(next.begin(), next.begin() + 2, draw.rows[0].begin()))
      close_draw();
    if (draw.rows.empty()) draw.rows = {next};
    std::get<double>(draw.rows[0][4]) += real("seconds");
    draw.rows[0][5] = std::max(std::get<double>(draw.rows[0][5]), real("peak_memory"));
  }

  void close_draw() {
    for (const RowView& row : rows_of(draw)) {
      timings.add(row, {});
      double& least = least_peaks.try_emplace(row.network(), INFINITY).first->second;
      least = std::min(least, *row.real("peak_memory"));
    }
    draw.rows.clear();
  }
};

// Folds rows by what tells the points of their figure apart, or else by the table's keys.
void fold(const Saved& saved, const TableSchema& schema, const Table& part, bool drawn,
          FoldedTable& into) {
  std::map<std::string, List> by_analysis;
  for (const RowView& row : rows_of(part)) {
    const auto [keys, is_new] = by_analysis.try_emplace(row.text("analysis"), schema.keys);
    if (is_new && drawn && schema.plot != nullptr) {
      const Plot plot = schema.plot(saved.analysis(find_table(schema.name).first.name, row));
      keys->second = {plot.step, plot.levels};
    }
    into.add(row, keys->second);
  }
}

// Bins reach as far as a table's greatest x, so each realization is plotted beside that row.
void add_plotted(Saved& saved, const TableSchema& schema) {
  FoldedTable& plotted = saved.plotted[schema.name];
  const std::vector<RowView> rows = saved.rows(schema.name);
  if (rows.empty()) return;
  const std::string x = schema.plot != nullptr ? schema.plot({}).x : "";
  Table::Row farthest =
      *std::ranges::max(rows, {}, [&](const RowView& row) { return row.real(x); }).cells;
  const Cell nobody = farthest.front() = std::int64_t{-1};
  saved.for_each_realization(schema.name, [&](Table& part) {
    part.rows.push_back(farthest);
    Table shown = schema.as_plotted(part);
    std::erase_if(shown.rows, [&](const Table::Row& row) { return row.front() == nobody; });
    fold(saved, schema, shown, true, plotted);
  });
}

void add_table(Saved& saved, const TableSchema& schema) {
  FoldedTable& table = saved.tables[schema.name];
  saved.for_each_realization(schema.name, [&](Table& part) {
    if (schema.summarized || schema.plot != nullptr) {
      fold(saved, schema, part, schema.as_plotted == nullptr, table);
    } else if (rows_of(part).front().real("realization") == 1) {  // of a ranking, no more is shown
      table.append(part);
    }
  });
  if (schema.as_plotted != nullptr) add_plotted(saved, schema);
}

Config config_of(const Json& json) {
  Config config = parse_config(json.dump(), "manifest.json");
  config.settings = resolve(setting_parameters(), config.settings);
  for (Values& values : config.figures) values = resolve(figure_parameters(), values);
  for (Values& values : config.published) values = resolve(published_parameters(), values);
  for (std::size_t a = 0; a < config.analyses.size(); ++a) {
    const std::string kind = json.at("analyses")[a].at("kind");
    config.analyses[a] = with_base_names(resolve(analysis_parameters(kind), config.analyses[a]));
  }
  return config;
}

Saved read_folder(const fs::path& folder) {
  UnitLogs logs;
  const Json manifest =
      read_manifest(folder / "manifest.json", [&](const Json& unit) { logs.add(unit); });
  logs.close_draw();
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
    saved.networks.push_back(network_of(network, entry_names, saved.config.networks.size() > 1));

  const List files = manifest.value("tables", List());
  for (const AnalysisKind& kind : analysis_kinds()) {
    for (const TableSchema& schema : kind.tables) {
      if (schema.in_report && std::ranges::count(files, schema.name + ".csv") > 0)
        add_table(saved, schema);
    }
  }
  for (const auto& [n, bytes] : logs.least_peaks) saved.networks.at(n).peak_memory = bytes;
  for (const auto& [n, notes] : logs.notes)
    std::ranges::copy(notes, std::back_inserter(saved.networks.at(n).notes));
  saved.tables["timings"] = std::move(logs.timings);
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

std::string SavedNetwork::pooled_label(std::string_view but_for) const {
  return pool.empty() ? label(but_for) : pool + label(but_for).substr(name.size());
}

std::vector<RowView> Saved::rows(const std::string& table) const {
  return tables.contains(table) ? tables.at(table).views() : std::vector<RowView>();
}

void Saved::for_each_realization(const std::string& table,
                                 const std::function<void(Table&)>& take) const {
  NetworkIndex index(networks);
  Table part;
  const auto whose = [&](const Table::Row& cells) {
    return std::pair(cells.front(), RowView{&part, &cells}.real("realization"));
  };
  read_rows(folder / (table + ".csv"), find_table(table).second.texts, [&](Table& block) {
    part.columns = block.columns;
    for (Table::Row& cells : block.rows) {
      cells.front() = index.of({&block, &cells});
      if (!part.rows.empty() && whose(part.rows.back()) != whose(cells)) {
        take(part);
        part.rows.clear();
      }
      part.rows.push_back(std::move(cells));
    }
  });
  if (!part.rows.empty()) take(part);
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
