// The commands that write a network.

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "netfray/io.hpp"
#include "netfray/models.hpp"
#include "netfray/outputs.hpp"
#include "netfray/s1.hpp"

namespace netfray::cli {
namespace {

Parameter out_option() {
  return required(path_key("out",
                           "the file to write; its extension picks the format: .txt, .csv, "
                           ".graphml, .gexf, .json or .mtx"));
}

Json size_json(const Graph& graph) {
  return {{"nodes", graph.nodes},
          {"edges", graph.edges.size()},
          {"directed", graph.directed},
          {"mean_degree", 2 * static_cast<double>(graph.edges.size()) / graph.nodes}};
}

void generate_network(const Model& model, const Call& call) {
  if (call.team.rank != 0) return;
  const std::string& out = call.options.text("out");
  std::optional<std::filesystem::path> coordinates;
  if (call.options.contains("coordinates_out")) coordinates = call.options.text("coordinates_out");
  Values entry = only(model.parameters, call.options);
  entry.merge(only(transform_parameters(), call.options));
  entry["model"] = std::string(model.name);
  const Config config{.settings = only(setting_parameters(), call.options), .networks = {{entry}}};
  check_generated_outputs(config, out, coordinates);
  const Network network = generate(config, interactive(config, {}));
  for (const std::string& note : network.notes) tell(note);
  write_network(network, out);
  if (coordinates) write_coordinates(network, *coordinates);

  // The mean degree that was asked for is under "parameters".
  Json json = json_of(network.facts);
  json.update(size_json(network.graph));
  json.update({{"model", model.name}, {"file", out}, {"parameters", json_of(network.facts)}});
  json["seed"] = std::stoull(resolve(setting_parameters(), config.settings).text("seed"));
  print(call.options.flag("json")
            ? indented(json)
            : fmt::format("wrote {}: {} nodes, {} edges, mean degree {:.4f}\n", out,
                          network.graph.nodes, network.graph.edges.size(),
                          json["mean_degree"].get<double>()));
}

void convert(const Call& call) {
  if (call.team.rank != 0) return;
  const std::string& out = call.options.text("out");
  const std::string& file = call.arguments.front();
  const Values reading = only(read_parameters(), call.options);
  Values entry = only(joined(read_parameters(), transform_parameters()), call.options);
  const bool transformed = entry != reading;
  entry["file"] = file;
  const Config config{.settings = {{"backend", "cpu"}}, .networks = {{entry}}};
  check_output(out, OutputKind::network, config);
  const Network network = transformed ? generate(config) : read_network(file, reading);
  if (!std::filesystem::is_regular_file(file)) check_not_piped_from(out, network);
  for (const std::string& note : network.notes) tell(note);
  write_network(network, out);
  if (!network.attributes.empty() && !holds_attributes(out))
    tell("the nodes' attributes are not in this file; .graphml, .gexf and .json keep them");
  Json json = size_json(network.graph);
  json.update({{"file", out}, {"read", json_of(network.facts)}, {"notes", network.notes}});
  print(call.options.flag("json")
            ? indented(json)
            : fmt::format("read {} ({})\nwrote {}: {} nodes, {} {}, {}\n", call.arguments.front(),
                          network.facts.text("format"), out, network.graph.nodes,
                          network.graph.edges.size(), network.graph.directed ? "arcs" : "edges",
                          network.graph.weighted() ? "with weights" : "unweighted"));
}

}  // namespace

Command generate_command() {
  Command command{.name = "generate",
                  .help = "Draw one network from a model and write it to a file",
                  .example = "netfray generate ba --nodes 5000 --links 2 --out ba.txt"};
  for (const Model& model : models()) {
    std::vector<Parameter> output{out_option(), json_option()};
    if (std::ranges::count(model.parameters, "coordinates", &Parameter::key) > 0) {
      output.push_back(
          path_key("coordinates_out",
                   "also write each node's kappa, theta and hyperbolic radius, as Mercator does"));
    }
    command.subcommands.push_back(
        {.name = std::string(model.name),
         .help = std::string(model.help),
         .groups = {{"Model",
                     without_keys(joined(model.parameters, transform_parameters()), {"embed"})},
                    {"Output", output},
                    {"Settings", with_keys(setting_parameters(), {"seed", "backend", "threads"})}},
         .run = [&model](const Call& call) { generate_network(model, call); }});
  }
  return command;
}

Command convert_command() {
  return {.name = "convert",
          .help = "Write a network in another format",
          .example = "netfray convert network.gml --out edges.csv",
          .argument = "FILE",
          .argument_help = "a network; - is standard input",
          .groups = {{"Network", without_keys(joined(read_parameters(), transform_parameters()),
                                              {"demand", "coordinates", "randomize", "embed"})},
                     {"Output", {out_option(), json_option()}}},
          .run = convert};
}

}  // namespace netfray::cli
