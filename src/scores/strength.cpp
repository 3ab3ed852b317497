#include "netfray/scores.hpp"

namespace netfray {
namespace {

std::vector<double> strengths(const ScoreCall& call) {
  const Graph& graph = call.graph;
  std::vector<double> sums(graph.nodes);
  for (Count e = 0; e < graph.edges.size(); ++e) {
    sums[graph.edges[e].u] += graph.strength(e);
    sums[graph.edges[e].v] += graph.strength(e);
  }
  return sums;
}

}  // namespace

Score strength_score() {
  return {.name = "strength",
          .help = "sum of link strengths",
          .need = Need::weights,
          .compute = strengths};
}

}  // namespace netfray
