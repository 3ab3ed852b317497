#include <algorithm>
#include <bit>
#include <utility>

#include "graph/hops.hpp"
#include "netfray/declaration.hpp"

namespace netfray {

Outline outline_of(const Graph& graph) {
  Outline outline{graph.nodes, graph.edges.size(), graph.weighted(), false, graph.directed};
  if (!graph.demand) return outline;
  for (Node last = kUnreached; const Trip& trip : graph.demand->trips)
    outline.origins += std::exchange(last, trip.origin) != trip.origin ? 1 : 0;
  return outline;
}

Outline measured_outline(const Graph& graph) {
  constexpr Node kHub = 64;
  constexpr Count kMostSearched = 1 << 24;
  Outline outline = outline_of(graph);
  if (graph.edges.empty() || graph.edges.size() > kMostSearched) return outline;
  const std::vector<Node> degree = degrees(graph);
  const auto busiest = std::ranges::max_element(degree);
  if (*busiest > kHub) return outline;

  const Adjacency rows = adjacency(graph.directed ? skeleton(graph) : graph);
  Node depth = 0;
  for (const Node hops : hops_from(rows, busiest - degree.begin()))
    depth = std::max(depth, hops == kUnreached ? 0 : hops);
  if (depth <= 3 * static_cast<Node>(std::bit_width(graph.nodes)) / 2) return outline;
  outline.depth = depth;
  for (Node v = 0; v < graph.nodes; ++v) outline.chains += rows.degree(v) == 2 ? 0 : rows.degree(v);
  outline.chains /= 2;
  return outline;
}

}  // namespace netfray
