#include "geometry/held_out.hpp"

#include <algorithm>
#include <cmath>

#include "compute/s1/connection.hpp"
#include "core/random.hpp"

namespace netfray::circle {
namespace {

constexpr Count kMostPairsRanked = 1 << 20;

std::vector<Edge> unlinked_pairs(const Graph& seen, std::span<const Edge> hidden, Stream stream) {
  std::vector<Edge> pairs;
  const auto offer = [&](Node u, Node v) {
    const Edge pair{std::min(u, v), std::max(u, v)};
    if (u != v && !find_edge(seen, pair) && !std::ranges::binary_search(hidden, pair))
      pairs.push_back(pair);
  };
  if (Count{seen.nodes} * (seen.nodes - 1) / 2 <= kMostPairsRanked + 2 * seen.edges.size()) {
    for (Node u = 0; u < seen.nodes; ++u) {
      for (Node v = 0; v < u; ++v) offer(u, v);
    }
    return pairs;
  }
  Draws draws(stream, kMaxEdges);
  for (Count tried = 0; tried < kMostPairsRanked; ++tried) {
    const auto u = static_cast<Node>(draws.below(seen.nodes));
    offer(u, draws.below(seen.nodes));
  }
  return pairs;
}

double chance_of_outranking(std::span<const Edge> links, std::span<const Edge> others,
                            const auto& score) {
  std::vector<double> scores(links.size());
  std::ranges::transform(links, scores.begin(), score);
  std::ranges::sort(scores);
  Count halves = 0;
  for (const Edge other : others) {
    const auto level = std::ranges::equal_range(scores, score(other));
    halves += 2 * (scores.end() - level.end()) + level.size();
  }
  return static_cast<double>(halves) / static_cast<double>(2 * links.size() * others.size());
}

}  // namespace

std::vector<Edge> hold_out(Graph& graph, double share, Stream stream) {
  const auto count =
      static_cast<Count>(std::llround(share * static_cast<double>(graph.edges.size())));
  Draws draws(stream);
  std::vector<Edge> hidden;
  while (hidden.size() < count) {
    std::swap(graph.edges[draws.below(graph.edges.size())], graph.edges.back());
    hidden.push_back(graph.edges.back());
    graph.edges.pop_back();
  }
  sort_edges(graph);
  std::ranges::sort(hidden);
  return hidden;
}

Prediction predict(const Graph& seen, const HiddenSpace& space, std::span<const Edge> hidden,
                   Stream stream) {
  const std::vector<Edge> others = unlinked_pairs(seen, hidden, stream);
  const std::vector<Node> degree = degrees(seen);
  const auto closeness = [&](Edge pair) {
    return -static_cast<double>(s1::arc(space.angle[pair.u], space.angle[pair.v])) /
           (space.kappa[pair.u] * space.kappa[pair.v]);
  };
  return {chance_of_outranking(hidden, others, closeness),
          chance_of_outranking(hidden, others,
                               [&](Edge pair) { return 1.0 * degree[pair.u] * degree[pair.v]; })};
}

}  // namespace netfray::circle
