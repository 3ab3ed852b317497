#include "netfray/scores.hpp"

namespace netfray {

Score degree_score() {
  return {.name = "degree", .help = "degree", .compute = [](const ScoreCall& call) {
            const std::vector<Node> degree = degrees(call.graph);
            return std::vector<double>(degree.begin(), degree.end());
          }};
}

}  // namespace netfray
