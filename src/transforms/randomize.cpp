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

// The same as an EdgeSet, for a graph whose whole matrix fits a core's cache.
class EdgeMatrix {
 public:
  static constexpr Node kMostNodes = 512;

  explicit EdgeMatrix(const Graph& graph)
      : cells_(Count{graph.nodes} * graph.nodes), nodes_(graph.nodes), directed_(graph.directed) {
    for (const Edge edge : graph.edges) set(edge, true);
  }

  void prefetch(Edge /*edge*/) const {}
  bool contains(Edge edge) const { return cells_[edge.u * nodes_ + edge.v] != Cell::absent; }
  void replace(Edge& edge, Edge replacement) {
    set(edge, false);
    set(edge = replacement, true);
  }

 private:
  enum class Cell : std::uint8_t { absent, present };  // not a char, which might alias anything

  void set(Edge edge, bool present) {
    cells_[edge.u * nodes_ + edge.v] = static_cast<Cell>(present);
    if (!directed_) cells_[edge.v * nodes_ + edge.u] = static_cast<Cell>(present);
  }

  std::vector<Cell> cells_;
  Node nodes_;
  bool directed_;
};

void attempt(const Swap& swap, auto& present) {
  const auto [one, other] = swap.outcome();
  if (one.u == one.v || other.u == other.v || present.contains(one) || present.contains(other))
    return;
  present.replace(*swap.first, one);
  present.replace(*swap.second, other);
}

// Attempts are made in order; a batch only lets their cache misses overlap.
void swap_ends(Graph& graph, auto present, Stream stream, const Workers& workers) {
  std::vector<Edge>& edges = graph.edges;
  const Count attempts = 10 * edges.size();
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

void plan_swaps(const Values& /*values*/, ModelPlan& plan) {
  plan.cpu_seconds += 3e-6 * static_cast<double>(plan.edges);
  plan.memory.host += 40 * plan.edges;
}

}  // namespace

Graph randomize(const Graph& graph, const Seed& seed, const Workers& workers) {
  check_graph(graph);
  Graph swapped = graph;
  const Stream stream = seed.stream(Purpose::randomization);
  if (graph.nodes <= EdgeMatrix::kMostNodes) {
    swap_ends(swapped, EdgeMatrix(graph), stream, workers);
  } else {
    swap_ends(swapped, EdgeSet(graph.edges, workers, graph.directed), stream, workers);
  }
  sort_edges(swapped, workers);
  return swapped;
}

Transform randomize_transform() {
  return {{flag_key("randomize", "rewire it at random, keeping every degree", false)},
          "randomized",
          true,
          [](const Values&, const Graph*, Outline& outline) {
            outline.on_circle = outline.mapped = false;
          },
          plan_swaps,
          [](Network network, const Values&, const Seed& seed, const Backend& backend) {
            network.hidden.reset();
            network.graph = randomize(network.graph, seed, backend.workers);
            return network;
          }};
}

}  // namespace netfray
