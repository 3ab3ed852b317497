// The one-network commands, each a short way to write a config with one analysis.

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "netfray/io.hpp"

namespace netfray::cli {
namespace {

Config config_of(std::string_view kind, const Call& call) {
  Config config{.settings = only(setting_parameters(), call.options),
                .analyses = {only(analysis_parameters(kind), call.options)}};
  Values& analysis = config.analyses.front();
  analysis["kind"] = std::string(kind);
  if (analysis.contains("per_node")) analysis["per_node"] = true;
  for (const std::string& file : call.arguments) {
    Values network = only(read_parameters(), call.options);
    network.merge(only(transform_parameters(), call.options));
    network["file"] = file;
    config.networks.push_back({network});
  }
  return config;
}

// Without the columns that say whose rows they are, where all are one network's.
Table plain(Table table, const Results& results) {
  if (Json::parse(results.manifest).at("timings").at("units").back().at("network") != 0)
    return table;
  const bool repeated = !table.rows.empty() && table.rows.back()[1] != table.rows.front()[1];
  const int dropped = repeated ? 1 : 2;
  table.columns.erase(table.columns.begin(), table.columns.begin() + dropped);
  for (Table::Row& row : table.rows) row.erase(row.begin(), row.begin() + dropped);
  return table;
}

// A lone measurement's metrics are top-level keys, and so are the means of a network's several.
Json results_json(const Results& results) {
  const Json manifest = Json::parse(results.manifest);
  const Json& networks = manifest.at("networks");
  Json json = Json::object();
  if (const auto measured = results.tables.find("measure");
      measured != results.tables.end() && networks.size() == 1) {
    const Table& table = measured->second;
    json = json_of(table).front();
    json.erase("realization");
    const Json summary = json_of(results.tables.at("measure_summary")).front();
    for (const std::string& column : table.rows.size() > 1 ? table.columns : List()) {
      if (!summary.contains(column + "_mean")) continue;
      if (column.ends_with("_low") || column.ends_with("_high")) {
        json.erase(column);  // each realization has its own
        continue;
      }
      if (summary.at(column + "_sd") != 0) json[column] = summary.at(column + "_mean");
      json[column + "_sd"] = summary.at(column + "_sd");
    }
  }
  if (networks.size() == 1) {
    json.update({{"read", networks[0].at("read")}, {"notes", networks[0].at("notes")}});
  } else {
    json["networks"] = networks;
  }
  json["backend"] = manifest.at("hardware").at("backend");
  for (const auto& [name, table] : results.tables) {
    if (name != "per_node") json[name] = json_of(table);
  }
  return json;
}

// Whoever gives weights asks for these.
Table weighted_first(const Table& table) {
  Table ordered{table.columns};
  std::stable_partition(ordered.columns.begin() + static_cast<long>(*table.find("edges")) + 1,
                        ordered.columns.end(),
                        [](const std::string& column) { return column.starts_with("weighted_"); });
  ordered.append(table);
  return ordered;
}

std::string measurements_text(const Results& results) {
  const Table table = weighted_first(results.tables.at("measure"));
  if (table.rows.size() > 1) return aligned(table);
  Table turned{{"metric", "value"}};
  for (std::size_t i = *table.find("nodes"); i < table.columns.size(); ++i)
    turned.rows.push_back({table.columns[i], table.rows.front()[i]});
  return aligned(turned);
}

// What does not fit in the CSV on standard output.
void tell_findings(const Results& results, std::string_view name) {
  const auto found = results.tables.find(name);
  if (found == results.tables.end()) return;
  const Table& table = found->second;
  for (const Table::Row& row : table.rows) {
    std::string line = to_text(row.front());
    for (std::size_t i = 1; i < row.size(); ++i) {
      std::string column = table.columns[i];
      if (column.ends_with("_mean")) column.resize(column.size() - 5);
      if (row[i] == Cell() || column.ends_with("_sd") || column.ends_with("_count") ||
          column == "nodes" || column == "edges" || column == "order_file")
        continue;
      const std::optional<double> value = number(row[i]);
      line +=
          fmt::format(", {} {}", column, value ? fmt::format("{:.7g}", *value) : to_text(row[i]));
    }
    tell(line);
  }
}

void run_analysis(const AnalysisKind& kind, const Call& call) {
  const Config config = config_of(kind.name, call);
  RunOptions options = interactive(config, call.team);
  if (call.options.contains("out")) options.out = call.options.text("out");
  const bool per_node = call.options.contains("per_node");
  if (per_node && options.out)
    std::filesystem::create_directories(*options.out);  // it may go there
  if (per_node) check_output(call.options.text("per_node"), call.arguments);
  const Results results = run_experiment(config, options);
  if (call.team.rank != 0) return;

  if (per_node)
    write_table(plain(results.tables.at("per_node"), results), call.options.text("per_node"));
  if (call.options.flag("json")) {
    print(indented(results_json(results)));
  } else if (kind.name == "measure") {
    print(measurements_text(results));
  } else {
    const Table& table = results.tables.at(kind.tables.front().name);
    print(to_csv(kind.tables.front().summarized ? table : plain(table, results)));
    for (const TableSchema& schema : kind.tables) {
      if (schema.headline) tell_findings(results, schema.name + "_summary");
    }
  }
  if (options.out) tell(conclude(config, options));
}

Command analysis_command(const AnalysisKind& kind) {
  std::vector<Parameter> output{
      json_option(), path_key("out", "also save all tables and a report in this folder")};
  if (kind.name == "measure")
    output.push_back(path_key("per_node", "write each node's own values to this CSV file"));
  return {.name = std::string(kind.name),
          .help = fmt::format("Print {}", kind.help),
          .example = fmt::format("netfray {} edges.csv {}", kind.name, kind.example),
          .argument = "FILE",
          .argument_help = "a network, or several; - is standard input",
          .arguments = Arity::some,
          .groups = {{"Analysis",
                      without_keys(kind.parameters, {"kind", "name", "networks", "per_node"})},
                     {"Network", joined(read_parameters(), transform_parameters())},
                     {"Output", output},
                     {"Settings", without_keys(setting_parameters(), {"name", "description"})}},
          .run = std::bind_front(run_analysis, std::cref(kind))};
}

}  // namespace

std::vector<Command> analysis_commands() {
  std::vector<Command> commands;
  std::ranges::transform(analysis_kinds(), std::back_inserter(commands), analysis_command);
  return commands;
}

}  // namespace netfray::cli
