// The one-network commands, each a short way to write a config with one analysis.

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "netfray/io.hpp"
#include "netfray/metrics.hpp"
#include "netfray/outputs.hpp"

namespace netfray::cli {
namespace {

std::vector<Parameter> network_options() {
  return joined(read_parameters(), transform_parameters(), std::array{subjects_parameter()});
}

Config config_of(std::string_view kind, const Call& call) {
  Config config{.settings = only(setting_parameters(), call.options),
                .analyses = {only(analysis_parameters(kind), call.options)}};
  Values& analysis = config.analyses.front();
  analysis["kind"] = std::string(kind);
  if (analysis.contains("per_node")) analysis["per_node"] = true;
  Values network = only(network_options(), call.options);
  // Files that the shell has listed are a cohort, as those of a pattern are, if they are used as
  // one.
  if (call.arguments.size() > 1 && (network.contains("subjects") || network.contains("density") ||
                                    network.contains("min_weight"))) {
    network["file"] = call.arguments;
    config.networks.push_back({network});
    return config;
  }
  for (const std::string& file : call.arguments) {
    network["file"] = file;
    config.networks.push_back({network});
  }
  return config;
}

// These of its columns, in this order.
TableStream with_columns(const TableStream& table, const List& columns) {
  return {columns, table.rows, [table, columns](const TableStream::Take& take) {
            table.for_each_part([&](const Table& part) {
              Table chosen{columns};
              chosen.append(part);
              chosen.columns = columns;
              for (Table::Row& row : chosen.rows) row.resize(columns.size());
              take(chosen);
            });
          }};
}

// Without the columns that say whose rows they are, where all are one network's.
TableStream plain(const TableStream& table, const StreamedResults& results) {
  if (Json::parse(results.manifest).at("networks").size() > 1) return table;
  const auto realization = std::ranges::find(table.columns, "realization");
  bool repeated = false;
  table.for_each_part([&](const Table& part) {
    repeated |=
        !part.rows.empty() && number(part.rows.front()[realization - table.columns.begin()]) != 1;
  });
  return with_columns(table, {realization + (repeated ? 0 : 1), table.columns.end()});
}

// For each realization.
bool is_one_row(const TableSchema& schema) { return schema.keys.empty(); }

// A lone measurement's metrics are top-level keys, and so are the means of a network's several.
Json headline_json(const std::string& name, const StreamedResults& results) {
  const Json manifest = Json::parse(results.manifest);
  const Json& networks = manifest.at("networks");
  Json json = Json::object();
  if (is_one_row(find_table(name).second) && networks.size() == 1) {
    const TableStream& table = results.tables.at(name);
    table.for_each_part([&](const Table& part) {
      if (json.empty()) json = json_of(part).front();
    });
    json.erase("realization");
    const Json summary = json_of(results.tables.at(name + "_summary").whole()).front();
    for (const std::string& column : table.rows > 1 ? table.columns : List()) {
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
  return json;
}

// Whoever gives a demand or weights asks for those metrics, so they come before the others.
TableStream weighted_first(const TableStream& table) {
  List columns = table.columns;
  const auto first = std::ranges::find_first_of(columns, names_of(metrics()));
  std::stable_partition(first, columns.end(),
                        [](const std::string& column) { return column.starts_with("weighted_"); });
  std::stable_partition(first, columns.end(), [](const std::string& column) {
    return column.starts_with("demand_") || column == "trip_length";
  });
  return columns == table.columns ? table : with_columns(table, columns);
}

void print_measurements(const TableStream& measured) {
  if (measured.rows > 1) {
    print_aligned(measured);
    return;
  }
  const Table table = measured.whole();
  Table turned{{"metric", "value"}};
  for (std::size_t i = *table.find("nodes"); i < table.columns.size(); ++i)
    turned.rows.push_back({table.columns[i], table.rows.front()[i]});
  print(aligned(turned));
}

// What does not fit in the CSV on standard output.
void tell_findings(const StreamedResults& results, std::string_view name) {
  const auto found = results.tables.find(name);
  if (found == results.tables.end()) return;
  const Table table = found->second.whole();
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

void show_results(const AnalysisKind& kind, const Call& call, StreamedResults results) {
  if (call.options.contains("per_node")) {
    const std::string& file = call.options.text("per_node");
    const TableStream nodes = plain(results.tables.extract("per_node").mapped(), results);
    if (file == "-") {
      write_csv(nodes, print);
    } else {
      write_csv(nodes, std::filesystem::path(file));
    }
  }
  const TableSchema& first = kind.tables.front();
  if (call.options.flag("json")) {
    print_json(headline_json(first.name, results), results.tables);
  } else if (is_one_row(first)) {
    print_measurements(weighted_first(results.tables.at(first.name)));
  } else {
    const TableStream table = weighted_first(results.tables.at(first.name));
    write_csv(first.summarized ? table : plain(table, results), print);
    for (const TableSchema& schema : kind.tables) {
      if (schema.headline) tell_findings(results, schema.name + "_summary");
    }
  }
}

void run_analysis(const AnalysisKind& kind, const Call& call) {
  const Config config = config_of(kind.name, call);
  RunOptions options = interactive(config, call.team);
  if (call.options.contains("out")) options.out = call.options.text("out");
  if (call.options.contains("per_node") && call.team.rank == 0)
    check_output(call.options.text("per_node"), OutputKind::node_table, config, options.out);
  StreamedResults results = stream_experiment(config, options);
  if (call.team.rank != 0) return;
  conclude(config, options, [&] { show_results(kind, call, std::move(results)); }, tell);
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
                     {"Network", network_options()},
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
