#include "backend/trial_graphs.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace netfray {

Graph trial_graph(Node nodes, const Workers& workers) {
  Draws draws(Stream{});
  std::vector<Edge> edges;
  for (Node v = 0; v < nodes; ++v) {
    const auto anyone = static_cast<Node>(draws.below(nodes));
    const auto likely_a_hub = static_cast<Node>(draws.below(draws.below(anyone + 1) + 1));
    for (const Node u : {(v + 1) % nodes, (v + 2) % nodes, anyone, likely_a_hub})
      edges.push_back({v, u});
  }
  return make_graph(nodes, std::move(edges), workers);
}

Graph with_trial_lengths(Graph graph) {
  Draws draws(Stream{});
  graph.weight_kind = WeightKind::length;
  graph.weights.resize(graph.edges.size());
  for (double& length : graph.weights) length = 0.1 + draws.unit();
  return graph;
}

HiddenSpace trial_space(Node nodes) {
  Draws draws(Stream{});
  HiddenSpace space{.kappa0 = 4, .connection = {.exponent = 2, .mu = 1.0 / 16}};
  for (Node v = 0; v < nodes; ++v) {
    space.kappa.push_back(space.kappa0 / std::max(0.1, draws.unit()));
    space.angle.push_back(~Count{0} / nodes * v);
  }
  return space;
}

}  // namespace netfray
