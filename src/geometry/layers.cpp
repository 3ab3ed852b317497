#include "geometry/layers.hpp"

#include <algorithm>
#include <numeric>

#include "core/portable_math.hpp"

namespace netfray::circle {
namespace {

// Powers are taken relative to the greatest member's, so that none overflows.
void merge(const HiddenSpace& space, std::span<const Node> members, HiddenSpace& into) {
  const double beta = space.connection.exponent;
  const double greatest =
      space.kappa[std::ranges::max(members, {}, [&](Node v) { return space.kappa[v]; })];
  const Count first = space.angle[members.front()];
  double weights = 0;
  double moment = 0;
  for (const Node v : members) {
    const double weight = portable::pow(space.kappa[v] / greatest, beta);
    weights += weight;
    moment += weight * static_cast<double>(space.angle[v] - first);
  }
  into.kappa.push_back(greatest * portable::pow(weights, 1 / beta));
  into.angle.push_back(first + static_cast<Count>(std::min<__uint128_t>(
                                   moment / weights, space.angle[members.back()] - first)));
}

}  // namespace

Network next_layer(const Graph& graph, const HiddenSpace& space, Node block,
                   const Workers& workers) {
  std::vector<Node> around(graph.nodes);
  std::iota(around.begin(), around.end(), 0);
  std::ranges::stable_sort(around, {}, [&](Node v) { return space.angle[v]; });
  HiddenSpace merged{.connection = space.connection};
  merged.connection.mu /= block;
  std::vector<Node> block_of(graph.nodes);
  for (Count first = 0; first < around.size(); first += block) {
    const auto members =
        std::span(around).subspan(first, std::min<Count>(block, around.size() - first));
    for (const Node v : members) block_of[v] = merged.kappa.size();
    merge(space, members, merged);
  }
  merged.kappa0 = std::ranges::min(merged.kappa);
  std::vector<Edge> edges = graph.edges;
  for (Edge& edge : edges) edge = {block_of[edge.u], block_of[edge.v]};
  return {.graph = make_graph(merged.kappa.size(), std::move(edges), workers),
          .hidden = std::move(merged)};
}

}  // namespace netfray::circle
