#include <fmt/format.h>

#include <numbers>

#include "analyses/analysis.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

Output picture(const UnitContext& context) {
  const HeldNetwork& network = context.network;
  const Graph& graph = context.host_graph();
  const bool on_circle = network.hidden() && !network.hidden()->angle.empty();
  const std::vector<double> radii =
      on_circle ? hyperbolic_radii(*network.hidden()) : std::vector<double>();
  Table nodes{{"node", "theta", "radius"}};
  for (Node v = 0; v < graph.nodes; ++v) {
    Table::Row& row = nodes.rows.emplace_back(Table::Row{network.name(v), Cell(), Cell()});
    if (!on_circle) continue;
    row[1] = static_cast<double>(network.hidden()->angle[v]) * 0x1p-63 * std::numbers::pi;
    row[2] = radii[v];
  }
  Table edges{{"source_row", "target_row"}};
  for (const auto [u, v] : graph.edges) edges.rows.push_back({whole(u), whole(v)});
  return {.files = {{fmt::format("networks/{}-nodes.csv", context.file_stem), to_csv(nodes)},
                    {fmt::format("networks/{}-edges.csv", context.file_stem), to_csv(edges)}}};
}

}  // namespace

Task picture_task() { return {.name = "picture", .run = picture}; }

}  // namespace netfray
