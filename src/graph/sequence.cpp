#include "netfray/sequence.hpp"

#include <algorithm>
#include <stdexcept>

namespace netfray {

void check_sequence(const Sequence& sequence, Node nodes, Count edges) {
  const auto fits = [&](const std::vector<Step>& lives, Count items) {
    return lives.empty() || (lives.size() == items && std::ranges::max(lives) <= sequence.steps);
  };
  if (!fits(sequence.node_life, nodes) || !fits(sequence.edge_life, edges))
    throw std::invalid_argument("give each node or edge one life, from 0 to the steps");
}

Graph graph_at(const Graph& graph, const Sequence& sequence, Step step) {
  check_sequence(sequence, graph.nodes, graph.edges.size());
  const auto has = [&](const std::vector<Step>& lives, Count item) {
    return lives.empty() || lives.at(item) > step;
  };
  Graph left{graph.nodes, {}, graph.weight_kind, {}, graph.directed, graph.demand};
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const auto [u, v] = graph.edges[e];
    if (!has(sequence.edge_life, e) || !has(sequence.node_life, u) || !has(sequence.node_life, v))
      continue;
    left.edges.push_back({u, v});
    if (graph.weighted()) left.weights.push_back(graph.weights.at(e));
  }
  return left;
}

Sequence without(const Graph& graph, bool links, std::span<const Count> items) {
  Sequence step;
  std::vector<Step>& lives = links ? step.edge_life : step.node_life;
  lives.assign(links ? graph.edges.size() : graph.nodes, 1);
  for (const Count item : items) lives.at(item) = 0;
  return step;
}

}  // namespace netfray
