// Distances by elimination and along chains, against plain searches.

#include <cmath>
#include <queue>

#include "compute/hierarchy.hpp"
#include "cpu/counting/chains.hpp"
#include "kernels/gpu.hpp"
#include "netfray/weighted.hpp"
#include "roads/support.hpp"
#include "support/reference_counts.hpp"

namespace netfray::test {
namespace {

using Distances = std::vector<std::vector<long double>>;

Distances dijkstra_from_all(const Graph& graph, const Sequence& sequence, Step step) {
  std::vector<std::vector<std::pair<Node, double>>> arcs(graph.nodes);
  for (Count e = 0; e < graph.edges.size(); ++e) {
    if (sequence.edge_life[e] <= step) continue;
    const auto [u, v] = graph.edges[e];
    arcs[u].emplace_back(v, graph.weights[e]);
    if (!graph.directed) arcs[v].emplace_back(u, graph.weights[e]);
  }
  Distances all(graph.nodes, std::vector<long double>(graph.nodes, INFINITY));
  for (Node source = 0; source < graph.nodes; ++source) {
    std::priority_queue<std::pair<long double, Node>> queue;
    for (queue.emplace(0, source); !queue.empty();) {
      const auto [less, v] = queue.top();
      queue.pop();
      if (-less >= all[source][v]) continue;
      all[source][v] = -less;
      for (const auto& [u, length] : arcs[v]) queue.emplace(less - length, u);
    }
  }
  return all;
}

// The nodes of the largest strong component; of equal ones, that with the smallest node.
std::vector<Node> giant_of(const Distances& all) {
  std::vector<Node> giant;
  for (Node u = 0; u < all.size(); ++u) {
    std::vector<Node> own;
    for (Node v = 0; v < all.size(); ++v) {
      if (all[u][v] + all[v][u] < INFINITY) own.push_back(v);
    }
    if (own.size() > giant.size()) giant = own;
  }
  return giant;
}

void check_against(const Distances& all, const WeightedEfficiency& found) {
  const auto n = static_cast<double>(all.size());
  long double total = 0;
  Count wrong = 0;
  for (Node u = 0; u < all.size(); ++u) {
    long double own = 0;
    for (const long double distance : all[u]) own += distance > 0 ? 1 / distance / (n - 1) : 0;
    wrong += found.node_global.at(u) == near(static_cast<double>(own), 1e-13) ? 0 : 1;
    total += own / n;
  }
  CHECK(wrong == 0);
  CHECK(found.global == near(static_cast<double>(total), 1e-13));
  const std::vector<Node> giant = giant_of(all);
  long double mean = 0;
  long double diameter = 0;
  for (const Node u : giant) {
    for (const Node v : giant) {
      mean += u == v ? 0 : all[u][v] / giant.size() / (giant.size() - 1);
      diameter = std::max(diameter, all[u][v]);
    }
  }
  CHECK(found.path_length.value == near(static_cast<double>(mean), 1e-13));
  CHECK(found.diameter == near(static_cast<double>(diameter), 1e-13));
}

// A sixth of the streets run one way, and the two ways of the others differ in length.
Graph with_one_way_streets(const Graph& graph, Draws& draws) {
  std::vector<Edge> arcs;
  for (const auto [u, v] : graph.edges) {
    const Count kind = draws.below(12);
    if (kind != 0) arcs.push_back({u, v});
    if (kind != 1) arcs.push_back({v, u});
  }
  return make_digraph(graph.nodes, arcs);
}

Graph with_lengths_of(Graph graph, const std::function<double()>& length) {
  graph.weight_kind = WeightKind::length;
  graph.weights.resize(graph.edges.size());
  std::ranges::generate(graph.weights, length);
  return graph;
}

// Each link becomes a chain of up to so many.
Graph subdivided(const Graph& graph, Node longest, Draws& draws) {
  Node nodes = graph.nodes;
  std::vector<Edge> edges;
  for (auto [from, to] : graph.edges) {
    for (Count bends = draws.below(longest); bends > 0; --bends)
      edges.push_back({std::exchange(from, nodes), nodes}), ++nodes;
    edges.push_back({from, to});
  }
  return make_graph(nodes, edges);
}

TEST_SUITE("backend") {
  TEST_CASE("weighted distances on thin graphs are Dijkstra's, with and without directions") {
    Draws draws({1});
    const std::function<double()> lengths[] = {
        [&] { return 0.1 * static_cast<double>(1 + draws.below(3)); },  // ties, but for rounding
        [&] { return std::pow(10, 60 * draws.unit() - 30); },           // some vanish in a sum
        [&] { return draws.unit(); }};
    for (Count turn = 0; const Graph& shape : thin_graphs(draws)) {
      for (const Graph& links : {shape, with_one_way_streets(shape, draws)}) {
        CAPTURE(turn);
        const Graph graph = with_lengths_of(links, lengths[turn++ % 3]);
        Sequence sequence{.steps = 2, .edge_life = std::vector<Step>(graph.edges.size(), 2)};
        for (int i = 0; i < 6; ++i) sequence.edge_life[draws.below(graph.edges.size())] = 1;
        const WeightedRequest request{.local = false, .per_node = true};
        const auto found = weighted_efficiency(backend(), graph, sequence, request);
        for (const Step step : {0, 1})
          check_against(dijkstra_from_all(graph, sequence, step), found[step]);
        with_each_width(
            [&] { CHECK(found == weighted_efficiency({Workers(1)}, graph, sequence, request)); });
        CHECK(weighted_efficiency({}, graph, sequence, {.local = false})[1].global ==
              found[1].global);
      }
    }
  }
}

TEST_CASE("a thin graph is eliminated, and a random one is not") {
  Draws draws({2});
  const auto eliminated = [](const Graph& graph) {
    return paths::eliminate(adjacency(graph), 1.0 * graph.nodes * graph.nodes, Workers(1));
  };
  CHECK(eliminated(roads(draws, 12)).has_value());
  CHECK(eliminated(grid(100, 100)).has_value());
  CHECK(!eliminated(random_graph(2000, 8000, draws)).has_value());
  CHECK(eliminated(path(10'000)).value().remaining.targets.size() == 9'999);
}

TEST_CASE("pairs along chains are those of a search") {
  Draws draws({3});
  Count by_chains = 0;
  for (Node round = 0; round < 24; ++round) {
    CAPTURE(round);
    // Twin links and a ring that hangs from one node make chains with the same ends.
    Graph junctions = with_random_edges(random_tree(3 + 2 * round, draws), round, draws);
    junctions.edges.insert(junctions.edges.end(), {{0, 1}, {2, 2}});
    const Graph graph = shuffled(subdivided(junctions, 60 - round, draws), draws);
    const Job job{&graph};
    const Request request{.distances = true};
    const auto right = reference_counts(job, request);
    with_each_width([&] { CHECK(count({Workers(3)}, {&job, 1}, request)[0] == right); });

    std::vector<Node> members = cpu::counting::all_nodes(graph.nodes);
    std::vector<Node> labels(graph.nodes);
    const auto depth = static_cast<Node>(right[0].giant_pairs.size() / 2);
    by_chains +=
        cpu::counting::find_chains(adjacency(graph), members, depth, labels, Workers(1)) ? 1 : 0;
  }
  CHECK(by_chains >= 18);
}

TEST_SUITE("gpu") {
  TEST_CASE("sweeps of several graphs share their launches, and carry on in the next") {
    if constexpr (gpu::kBuilt) {
      const Backend card = backend();
      std::vector<paths::Hierarchy> hierarchies;
      for (const Adjacency& rows : {adjacency(grid(5, 9)), adjacency(ring(33))})
        hierarchies.emplace_back(paths::eliminate(rows, 1e9, card.workers).value(), rows,
                                 std::span<const double>(), false, card.workers);
      const std::vector<char> in_giant(45, 1);
      const auto first = paths::batches_of({0, 45}, paths::kSweptSources);
      const auto second = paths::batches_of({0, 33}, paths::kSweptSources);
      const paths::SweptReach asked[] = {
          {hierarchies[0].view(), in_giant, true, first},
          {hierarchies[1].view(), std::span(in_giant).first(33), false, second}};
      CHECK(gpu::reach(card.gpu.value_or(0), card.workers, asked, 1e-5) ==
            std::vector{reach(Backend(), asked[0]), reach(Backend(), asked[1])});
    }
  }
}

}  // namespace
}  // namespace netfray::test
