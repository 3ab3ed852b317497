#include <array>

#include "graph/edge_set.hpp"
#include "transforms/catalogue.hpp"

namespace netfray {
namespace {

struct Swap {
  Edge* first;
  Edge* second;
  bool crossed;

  std::array<Edge, 2> outcome() const {
    const auto [c, d] = crossed ? Edge{second->v, second->u} : *second;
    return {Edge{first->u, d}, Edge{c, first->v}};
  }
};

void attempt(const Swap& swap, EdgeSet& present) {
  const auto [one, other] = swap.outcome();
  if (one.u == one.v || other.u == other.v || present.contains(one) || present.contains(other))
    return;
  present.replace(*swap.first, one);
  present.replace(*swap.second, other);
}

// Attempts are made in order; a batch only lets their cache misses overlap.
void swap_ends(Graph& graph, Count attempts, Stream stream, const Workers& workers) {
  std::vector<Edge>& edges = graph.edges;
  EdgeSet present(edges, workers, graph.directed);
  std::array<Swap, 32> room{};
  for (Count made = 0; made < attempts;) {
    workers.throw_if_stopped();
    const auto batch = std::span(room).first(std::min<Count>(room.size(), attempts - made));
    for (Swap& swap : batch) {
      const RandomBits bits = random_bits(stream, made++);
      swap = {&edges[to_below(bits.first, edges.size())],
              &edges[to_below(bits.second, edges.size())], !graph.directed && bits.first % 2 == 1};
      __builtin_prefetch(swap.first);
      __builtin_prefetch(swap.second);
    }
    for (const Swap& swap : batch) {
      const auto [one, other] = swap.outcome();
      for (const Edge edge : {*swap.first, *swap.second, one, other}) present.prefetch(edge);
    }
    for (const Swap& swap : batch) attempt(swap, present);
  }
}

void plan_swaps(const Outline& /*outline*/, ModelPlan& plan) {
  plan.cpu_seconds += 3e-6 * static_cast<double>(plan.edges);
  plan.memory.host += 40 * plan.edges;
}

}  // namespace

Graph randomize(const Graph& graph, const Seed& seed, const Workers& workers) {
  check_graph(graph);
  Graph swapped = graph;
  swap_ends(swapped, 10 * graph.edges.size(), seed.stream(Purpose::randomization), workers);
  sort_edges(swapped, workers);
  return swapped;
}

Transform randomize_transform() {
  return {flag_key("randomize", "rewire it at random, keeping every degree", false), "randomized",
          plan_swaps, randomize};
}

}  // namespace netfray
