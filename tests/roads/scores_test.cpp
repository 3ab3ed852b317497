// Betweenness by elimination, losses by blocks, and long passes that are taken up again.

#include <numeric>

#include "backend/paths/trees.hpp"
#include "graph/components.hpp"
#include "netfray/vulnerability.hpp"
#include "netfray/weighted.hpp"
#include "orders/support.hpp"
#include "roads/support.hpp"
#include "scores/losses.hpp"
#include "support/remains.hpp"

namespace netfray::test {
namespace {

// Squares in a ring, joined at their corners: far nodes have 2^(squares / 2) shortest paths.
Graph necklace(Node squares) {
  std::vector<Edge> edges;
  for (Node i = 0; i < squares; ++i) {
    const Node next = 3 * ((i + 1) % squares);
    for (const Node side : {3 * i + 1, 3 * i + 2})
      edges.insert(edges.end(), {{3 * i, side}, {side, next}});
  }
  return make_graph(3 * squares, edges);
}

TEST_SUITE("backend") {
  TEST_CASE("betweenness on thin graphs equals the reference") {
    Draws draws({4});
    std::vector<Graph> graphs = simulated() ? std::vector<Graph>() : thin_graphs(draws);
    graphs.push_back(shuffled(side_by_side({roads(draws, 12), ring(5), path(3)}), draws));
    for (const Graph& graph : graphs) {
      for (const bool links : {false, true}) {
        const std::vector<double> scores = betweenness(backend(), graph, {.links = links});
        // As close as kernels/betweenness/attack.cu allows for.
        CHECK(mismatches(scores, Remains(graph, links).betweenness(), 0x1p-45) == 0);
        with_each_width(
            [&] { CHECK(scores == betweenness({Workers(1)}, graph, {.links = links})); });
      }
    }
  }
}

TEST_CASE("more shortest paths than a double can count are shared out all the same") {
  constexpr Node kSquares = 2100;
  const Graph graph = necklace(kSquares);
  const std::vector<double> scores = betweenness({}, graph, {.links = true});
  // All links are alike, and each pair is on as many as its distance.
  const std::vector<int> distances[] = {Remains(graph, true).distances(0),
                                        Remains(graph, true).distances(1)};
  const double all = std::reduce(distances[0].begin(), distances[0].end(), 0.0) +
                     2 * std::reduce(distances[1].begin(), distances[1].end(), 0.0);
  CHECK(mismatches(scores, std::vector(scores.size(), all / 2 / 4)) == 0);
}

TEST_CASE("losses by blocks are those of counting without each item") {
  Draws draws({5});
  std::vector<Graph> graphs = thin_graphs(draws);
  graphs.insert(graphs.end(), {path(200), necklace(30), with_hub(ring(100)), clustered(200, draws),
                               random_graph(90, 1500, draws)});
  for (Node round = 1; round <= 8; ++round)
    graphs.push_back(with_random_edges(random_tree(40 * round + 100, draws), 60, draws));
  for (const Graph& graph : graphs) {
    for (const bool links : {false, true}) {
      for (const Component& component : components_without(graph, links, {}, Workers(1))) {
        std::vector<Count> all(component.items.size());
        std::iota(all.begin(), all.end(), 0);
        const std::vector<Wide> right = losses_by_counting({}, component.graph, links, all);
        with_each_width(
            [&] { CHECK((paths::hop_losses(Workers(3), component.graph, links) == right)); });
      }
    }
  }
}

TEST_CASE("losses along lengths of 1 are those of hops") {
  Draws draws({6});
  for (const Graph& hops : thin_graphs(draws)) {
    Graph graph = hops;
    graph.weight_kind = WeightKind::length;
    graph.weights.assign(graph.edges.size(), 1);
    for (const bool links : {false, true})
      CHECK(mismatches(efficiency_drops({}, graph, links), efficiency_drops({}, hops, links)) == 0);
  }
}

TEST_CASE("a journal's entries are the same on any threads, and are all that is needed") {
  const Graph hops = ring(2100, 2);
  Graph lengths = hops;
  lengths.weight_kind = WeightKind::length;
  for (const auto [u, v] : hops.edges) lengths.weights.push_back(1 + u * v % 7);
  using Question = std::function<std::vector<double>(const Backend&, const Journal&)>;
  const Question questions[] = {
      [&](auto& on, auto& journal) { return betweenness(on, hops, {}, journal); },
      [&](auto& on, auto& journal) { return betweenness(on, lengths, {}, journal); },
      [&](auto& on, auto& journal) { return efficiency_drops(on, hops, true, journal); },
      [&](auto& on, auto& journal) {
        const auto found = weighted_efficiency(on, lengths, {}, {.per_node = true}, journal);
        return found.at(0).node_global;
      }};
  for (const Question& ask : questions) {
    std::vector<std::string> entries;
    const auto right =
        ask({Workers(1)},
            {.entry = [&](const Journal::Make& make) { return entries.emplace_back(make()); }});
    Count next = 0;
    const auto replay = [&](const Journal::Make&) { return entries.at(next++); };
    const auto compare = [&](const Journal::Make& make) {
      CHECK((make() == entries.at(next)));
      return replay(make);
    };
    CHECK(right == ask({Workers(3)}, {.entry = compare}));
    CHECK(next == entries.size());
    next = 0;
    CHECK(right == ask({}, {.entry = replay}));
    CHECK(next > 0);
  }
}

}  // namespace
}  // namespace netfray::test
