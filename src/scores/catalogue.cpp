#include "core/catalogue.hpp"

#include <fmt/format.h>

#include "compute/ties.hpp"
#include "core/refuse.hpp"
#include "netfray/scores.hpp"

namespace netfray {

std::span<const Score> scores() {
  static const std::vector<Score> all{
      NETFRAY_DECLARED(Score, degree_score),
      NETFRAY_DECLARED(Score, strength_score),
      NETFRAY_DECLARED(Score, betweenness_score),
      NETFRAY_DECLARED(Score, efficiency_drop_score),
  };
  return all;
}

const Score& find_score(std::string_view name) { return find_named("score", name, scores()); }

std::vector<double> Score::operator()(const ScoreCall& call) const {
  const Graph& graph = call.graph;
  check_graph(graph);
  require(need, outline_of(graph), fmt::format("the score {}", name));
  if (call.links && !takes_links) refuse("{} is a score of nodes only", name);
  std::vector<double> values = compute(call);
  level_ties(values, call.backend.workers);
  return values;
}

}  // namespace netfray
