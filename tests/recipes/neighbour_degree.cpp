#include "netfray/scores.hpp"

namespace netfray {

Score neighbour_degree_score() {
  return {.name = "neighbour_degree",
          .help = "mean degree of the neighbours",
          .compute = [](const ScoreCall& call) {
            const std::vector<Node> degree = degrees(call.graph);
            std::vector<double> mean(call.graph.nodes);
            for (const auto [u, v] : call.graph.edges) {
              mean[u] += 1.0 * degree[v] / degree[u];
              mean[v] += 1.0 * degree[u] / degree[v];
            }
            return mean;
          }};
}

}  // namespace netfray
