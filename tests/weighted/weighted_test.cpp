#include "netfray/weighted.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "compute/paths.hpp"
#include "core/random.hpp"
#include "counts/shapes.hpp"
#include "reference.hpp"
#include "support/harness.hpp"

namespace netfray::test {
namespace {

constexpr std::array kForms{LocalForm::raw, LocalForm::bct, LocalForm::bct_original};

Graph weigh(Graph graph, WeightKind kind, const std::function<double(Edge)>& weight) {
  graph.weight_kind = kind;
  for (const Edge edge : graph.edges) graph.weights.push_back(weight(edge));
  return graph;
}

Graph unit_weights(Node nodes, std::vector<Edge> edges) {
  return weigh(make_graph(nodes, std::move(edges)), WeightKind::length, [](Edge) { return 1; });
}

Graph triangle(WeightKind kind, std::vector<double> weights) {
  return {3, {{0, 1}, {0, 2}, {1, 2}}, kind, std::move(weights)};
}

Graph random_graph(Draws& draws, Node nodes, double density) {
  Graph graph{.nodes = nodes};
  for (Node u = 0; u < nodes; ++u) {
    for (Node v = u + 1; v < nodes; ++v) {
      if (draws.unit() <= density) graph.edges.push_back({u, v});
    }
  }
  return graph;
}

std::vector<Step> random_lives(Draws& draws, Count items, Step steps) {
  std::vector<Step> lives(items);
  for (Step& life : lives) life = std::min<Step>(steps, draws.below(2 * steps + 2));
  return lives;
}

WeightedEfficiency measure(const Graph& graph, LocalForm form = LocalForm::raw) {
  return weighted_efficiency(backend(), graph, {}, {.local_form = form}).at(0);
}

Graph random_lengths(Draws& draws, Graph graph) {
  return weigh(std::move(graph), WeightKind::length, [&](Edge) { return draws.unit(); });
}

// Against the reference, and bit for bit against one thread of the CPU.
void check_steps(const Graph& graph, const Sequence& sequence, LocalForm form) {
  const WeightedRequest request{.local_form = form, .per_node = true};
  const auto results = weighted_efficiency(backend(), graph, sequence, request);
  CHECK(results == weighted_efficiency({Workers(1)}, graph, sequence, request));
  REQUIRE(results.size() == sequence.steps);
  for (Step step = 0; step < sequence.steps; ++step) {
    const WeightedEfficiency right = slow_weighted_efficiency(graph, sequence, step, form);
    CHECK(results[step].global == near(right.global));
    CHECK(results[step].local == near(right.local));
    for (Node v = 0; v < graph.nodes; ++v) {
      CHECK(results[step].node_global.at(v) == near(right.node_global[v]));
      CHECK(results[step].node_local.at(v) == near(right.node_local[v]));
    }
  }
}

TEST_SUITE("backend") {
  TEST_CASE("Crucitti's first graph, with strengths, in each form") {
    const Graph graph{5,
                      {{0, 3}, {0, 4}, {1, 3}, {1, 4}, {2, 3}, {2, 4}, {3, 4}},
                      WeightKind::strength,
                      {1, 0.5, 0.25, 1, 0.5, 0.25, 0.125}};
    CHECK(measure(graph).global == near(0.47));
    CHECK(measure(graph).local == near(0.238333, 2e-6));
    CHECK(measure(graph, LocalForm::bct).local == near(0.306488, 2e-6));
    CHECK(measure(graph, LocalForm::bct_original).local == near(0.333938, 2e-6));
  }

  TEST_CASE("strengths are not lengths") {
    CHECK(measure(triangle(WeightKind::length, {2, 1, 4})).global == near(11.0 / 18));
    CHECK(measure(triangle(WeightKind::strength, {2, 1, 4})).global == near(22.0 / 9));
  }

  TEST_CASE("unit weights give the binary values") {
    const auto check = [](const Graph& graph, double global, double local) {
      CHECK(measure(graph).global == near(global));
      CHECK(measure(graph).local == near(local));
      CHECK(measure(graph, LocalForm::bct).local == near(local));
    };
    check(unit_weights(5, {{0, 3}, {0, 4}, {1, 3}, {1, 4}, {2, 3}, {2, 4}, {3, 4}}), 0.85, 0.9);
    check(unit_weights(5, {{0, 1}, {0, 2}, {1, 2}}), 0.3, 0.6);
    check(unit_weights(4, {{0, 1}, {0, 2}, {1, 2}, {0, 3}}), 5.0 / 6, 7.0 / 12);
    check(unit_weights(4, {{0, 1}, {0, 2}, {0, 3}}), 0.75, 0);
    check(unit_weights(4, {{0, 1}, {1, 2}, {2, 3}, {0, 3}}), 5.0 / 6, 0);
    check(unit_weights(5, {{0, 1}, {1, 2}, {3, 4}}), 0.35, 0);
    check(unit_weights(3, {{1, 2}}), 1.0 / 3, 0);
    for (const Node nodes : {0, 1, 2}) check(unit_weights(nodes, {}), 0, 0);
  }

  TEST_CASE("random graphs, weights and lives agree with the reference") {
    for (Count seed = 0; seed < (simulated() ? 36 : 144); ++seed) {
      CAPTURE(seed);
      Draws draws(Stream{1}, seed);
      const std::array<std::function<double(Edge)>, 4> laws{
          [&](Edge) { return draws.unit(); }, [&](Edge) { return 1 + draws.below(3); },
          [&](Edge) { return std::pow(10, 6 * draws.unit()); },
          [&](Edge) { return std::pow(10, 560 * draws.unit() - 280); }};
      const auto nodes = static_cast<Node>(1 + draws.below(45));
      const Graph graph = weigh(random_graph(draws, nodes, std::pow(draws.unit(), 2)),
                                draws.below(2) == 0 ? WeightKind::length : WeightKind::strength,
                                laws[seed % laws.size()]);
      Sequence sequence{.steps = static_cast<Step>(1 + draws.below(3))};
      if (draws.below(2) == 0) sequence.node_life = random_lives(draws, nodes, sequence.steps);
      if (draws.below(2) == 0) {
        sequence.edge_life = random_lives(draws, graph.edges.size(), sequence.steps);
      }
      check_steps(graph, sequence, kForms[seed % kForms.size()]);
    }
  }

  TEST_CASE("paths of many hops") {
    for (Count seed = 0; seed < (simulated() ? 1 : 4); ++seed) {
      CAPTURE(seed);
      Draws draws(Stream{2}, seed);
      check_steps(random_lengths(draws, roads(draws, 8)), {}, LocalForm::raw);
      check_steps(random_lengths(draws, ring(70, 1)), {}, LocalForm::raw);
    }
  }

  TEST_CASE("dense graphs whose paths have more hops than there are sweeps") {
    Draws draws(Stream{3}, 0);
    // Short steps along a line beat long ones. The ties to the hub shuffle its row.
    const Node nodes = 120;
    const Graph graph = weigh(with_hub(ring(nodes, 12)), WeightKind::length, [&](Edge edge) {
      return edge.v == nodes ? 1000 + draws.unit() : std::pow(edge.v - edge.u, 2) + draws.unit();
    });
    check_steps(graph, {}, LocalForm::raw);
  }

  TEST_CASE("a hub with far more neighbours than they have") {
    Draws draws(Stream{4}, 0);
    const Graph graph = random_lengths(draws, with_hub(ring(240, 1)));
    Sequence sequence{.steps = 2, .edge_life = std::vector<Step>(graph.edges.size(), 2)};
    for (int i = 0; i < 20; ++i) sequence.edge_life[draws.below(graph.edges.size())] = 1;
    check_steps(graph, sequence, LocalForm::bct);
  }

  TEST_CASE("a dense matrix in each form") {
    Draws draws(Stream{5}, 0);
    const Graph graph = weigh(random_graph(draws, simulated() ? 50 : 90, 0.8), WeightKind::strength,
                              [&](Edge) { return std::pow(draws.unit(), 4); });
    for (const LocalForm form : kForms) check_steps(graph, {}, form);
  }

  TEST_CASE("a matrix that is full, or nearly, as its nodes and links go") {
    Draws draws(Stream{7}, 0);
    const auto strength = [&](Edge) { return std::pow(draws.unit(), 4); };
    const auto along_a_line = [&](Edge edge) {
      return std::pow(edge.v - edge.u, 2) + draws.unit();
    };
    for (const Graph& graph : {weigh(clique(36), WeightKind::strength, strength),
                               weigh(clique(36), WeightKind::length, along_a_line)}) {
      Sequence sequence{2, std::vector<Step>(graph.nodes, 2),
                        std::vector<Step>(graph.edges.size(), 2)};
      sequence.node_life[5] = 1;
      for (int i = 0; i < 20; ++i) sequence.edge_life[draws.below(graph.edges.size())] = 1;
      for (const LocalForm form : kForms) check_steps(graph, sequence, form);
    }
  }

  TEST_CASE("many small components cost no more than their sizes") {
    const Node triangles = simulated() ? 500 : 100'000;
    std::vector<Edge> edges(3 * Count{triangles});
    for (Node v = 0; v < edges.size(); ++v) edges[v] = {v, v / 3 * 3 + (v + 1) % 3};
    const WeightedEfficiency found = measure(unit_weights(3 * triangles, std::move(edges)));
    CHECK(found.global == near(2.0 / (3 * triangles - 1), 1e-10));
    CHECK(found.local == 1);
  }

  TEST_CASE("a ring with more batches than one launch takes") {
    const Node reach = simulated() ? 150 : 12'000;
    double harmonic = 0;
    for (Node distance = 1; distance <= reach; ++distance) harmonic += 1.0 / distance;
    const Graph graph = unit_weights(2 * reach + 1, ring(2 * reach + 1, 1).edges);
    CHECK(measure(graph).global == near(harmonic / reach, 1e-10));
  }

  TEST_CASE("only what is asked for is measured") {
    const Graph graph = triangle(WeightKind::length, {2, 1, 4});
    const auto ask = [&](WeightedRequest request) {
      return weighted_efficiency(backend(), graph, {}, request).at(0);
    };
    for (const LocalForm form : kForms) {
      const WeightedEfficiency both = ask({.local_form = form});
      WeightedEfficiency global_only = both;
      global_only.local = 0;
      CHECK(ask({.local = false, .local_form = form}) == global_only);
      CHECK(ask({.global = false, .local_form = form}) == WeightedEfficiency{.local = both.local});
    }
  }

  TEST_CASE("a stop is honoured") {
    const Backend stopped = backend();
    stopped.workers.stop();
    const Graph graph = triangle(WeightKind::length, {2, 1, 4});
    CHECK_THROWS_AS(weighted_efficiency(stopped, graph, {}, {}), Interrupted);
    // The searches look for it too, since one step may take hours.
    const paths::Parts edge{{{{0, 1, 2}, {1, 0}}, {1, 1}}, {0, 2}, {1, 1}};
    CHECK(reach(backend(), edge) == std::vector<paths::Reach>{{1}, {1}});
    CHECK_THROWS_AS(reach(stopped, edge), Interrupted);
  }
}

TEST_CASE("each width of vector gives the same bits") {
  Draws draws(Stream{6}, 0);
  const WeightedRequest request{.local_form = LocalForm::bct_original, .per_node = true};
  for (const Graph& shape : {roads(draws, 30), random_graph(draws, 70, 0.6)}) {
    const Graph graph = random_lengths(draws, shape);
    const auto widest = weighted_efficiency({}, graph, {}, request);
    for (const char* width : {"portable", "avx2"}) {
      setenv("NETFRAY_VECTORS", width, 1);
      CHECK(weighted_efficiency({}, graph, {}, request) == widest);
    }
    unsetenv("NETFRAY_VECTORS");
  }
}

TEST_CASE("weights that cannot be measured are refused") {
  const auto why = [](const Graph& graph) { return refusal([&] { measure(graph); }); };
  for (const WeightKind kind : {WeightKind::length, WeightKind::strength}) {
    for (const double bad : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
      CHECK(contains(why(triangle(kind, {1, bad, 1})), "positive and finite"));
    }
    CHECK(contains(why(triangle(kind, {1e-300, 1, 1e300})), "powers of ten"));
  }
  CHECK(contains(why(make_graph(2, {{0, 1}})), "a length or a strength"));
  CHECK(contains(why(triangle(WeightKind::length, {1e-320, 1e-320, 1e-320})), "other units"));
  CHECK_THROWS_AS(
      weighted_efficiency({}, triangle(WeightKind::length, {1, 1, 1}), {.node_life = {1}}, {}),
      std::invalid_argument);
}

}  // namespace
}  // namespace netfray::test
