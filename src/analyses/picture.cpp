#include <fmt/format.h>

#include "analyses/analysis.hpp"
#include "graph/attributes.hpp"
#include "graph/positions.hpp"
#include "netfray/error.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

// Attributes that only look like positions must not stop a run that has no other use for them.
bool has_sound_positions(const Network& network) {
  try {
    return NodePositions(network, "a map").nodes() > 0;
  } catch (const InputError&) {
    return false;
  }
}

void add_positions(Table& nodes, const Network& network) {
  const Axes axes = axes_of(network).value();
  nodes.columns.insert(nodes.columns.end(),
                       {axes.degrees ? "longitude" : "x", axes.degrees ? "latitude" : "y"});
  for (const std::string& axis : {axes.east, axes.north}) {
    for (Node v = 0; const double value : numbers_of(network, axis))
      nodes.rows[v++].push_back(std::isnan(value) ? Cell() : Cell(value));
  }
}

Output picture(const UnitContext& context) {
  Network network = context.network.about();
  network.graph = context.host_graph();
  return {.files = picture_files(network, context.file_stem)};
}

}  // namespace

std::map<std::string, std::string> picture_files(const Network& network, const std::string& stem) {
  const Graph& graph = network.graph;
  const bool on_circle = network.hidden && !network.hidden->angle.empty();
  const std::vector<double> radii =
      on_circle ? hyperbolic_radii(*network.hidden) : std::vector<double>();
  Table nodes{{"node", "theta", "radius"}};
  for (Node v = 0; v < graph.nodes; ++v) {
    nodes.rows.push_back({network.name(v),
                          on_circle ? Cell(radians(network.hidden->angle[v])) : Cell(),
                          on_circle ? Cell(radii[v]) : Cell()});
  }
  if (has_sound_positions(network)) add_positions(nodes, network);
  Table edges{{"source_row", "target_row"}};
  for (const auto [u, v] : graph.edges) edges.rows.push_back({whole(u), whole(v)});
  return {{fmt::format("networks/{}-nodes.csv", stem), to_csv(nodes)},
          {fmt::format("networks/{}-edges.csv", stem), to_csv(edges)}};
}

Task picture_task() { return {.name = "picture", .run = picture}; }

}  // namespace netfray
