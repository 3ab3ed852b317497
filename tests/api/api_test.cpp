#include "counts/shapes.hpp"
#include "experiment/identity.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/models.hpp"
#include "netfray/netfray.hpp"
#include "netfray/s1.hpp"
#include "netfray/scores.hpp"
#include "netfray/vulnerability.hpp"
#include "netfray/weighted.hpp"
#include "support/harness.hpp"

namespace netfray::test {
namespace {

using doctest::Approx;

// A triangle, with a tail at node 0.
Graph paw() { return make_graph(4, {{0, 1}, {1, 2}, {2, 0}, {0, 3}}); }

TEST_CASE("one call answers one question") {
  CHECK(global_efficiency(paw()) == Approx(5.0 / 6));
  CHECK(local_efficiency(Network{paw()}) == Approx((1.0 / 3 + 2) / 4));
  CHECK(metric(paw(), "diameter") == 2);
  CHECK(!metric(Graph{3}, "path_length"));
  CHECK(global_efficiency(Graph{}) == 0);
  CHECK(node_scores(paw(), "betweenness") == std::vector<double>{2, 0, 0, 0});
  CHECK(to_text(analyze(paw(), "vulnerability").column("node").front()) == "0");

  const Table curve = attack(paw(), {.by = "degree_recalculated", .removed = {0, 1}});
  CHECK(curve.column("giant_nodes") == std::vector<Cell>{4, 2});
  CHECK(attack(paw(), {.by = "random"}, {.realizations = 2}).rows.size() == 202);
  CHECK(attack(paw(), {.by = "random", .fractions = {0.5}, .links = true}).column("edges")[0] ==
        Cell(2));
}

TEST_CASE("a wrong name is refused") {
  CHECK_THROWS_AS(metric(paw(), "efficiency"), InputError);
  CHECK_THROWS_AS(node_scores(paw(), "pagerank"), InputError);
  CHECK_THROWS_AS(node_scores(paw(), "strength"), InputError);
  CHECK_THROWS_AS(attack(paw(), {.by = "degree"}), InputError);
  CHECK_THROWS_AS(analyze(paw(), "measure").column("nope"), InputError);
  CHECK_THROWS_AS(global_efficiency(paw(), {.backend = "tpu"}), InputError);
}

TEST_CASE("a graph with wrong ids or sizes is refused wherever it goes in") {
  const Backend cpu{Workers(1)};
  const Scratch scratch;
  CHECK_THROWS_AS(make_graph(3, {{0, 3}}), InputError);
  CHECK_THROWS_AS(degrees(Graph{3, {{0, 3}}}), InputError);
  CHECK_THROWS_AS(adjacency(Graph{0, {{0, 0}}}), InputError);
  const Graph wrong[] = {{3, {{0, 3}}},
                         {3, {{1, 0}}},
                         {3, {{1, 1}}},
                         {3, {{0, 1}, {0, 1}}},
                         {3, {{1, 2}, {0, 1}}},
                         {3, {{0, 1}}, WeightKind::length},
                         {3, {{0, 1}}, WeightKind::none, {1}},
                         {3, {{0, 1}}, WeightKind::length, {-1}}};
  for (const Graph& graph : wrong) {
    CHECK_THROWS_AS(global_efficiency(graph), InputError);
    CHECK_THROWS_AS(node_scores(graph, "degree"), InputError);
    CHECK_THROWS_AS(count(cpu, std::vector{Job{&graph}}, {}), InputError);
    CHECK_THROWS_AS(triangles({}, graph), InputError);
    CHECK_THROWS_AS(betweenness(cpu, graph), InputError);
    CHECK_THROWS_AS(efficiency_drops(cpu, graph, false), InputError);
    CHECK_THROWS_AS(weighted_efficiency(cpu, graph, {}, {}), InputError);
    CHECK_THROWS_AS(randomize(graph, {}, cpu.workers), InputError);
    CHECK_THROWS_AS(robustness(graph, {}), InputError);
    CHECK_THROWS_AS(
        find_strategy("core_hd").order(defaults(order_parameters()), Network{graph}, {}, cpu),
        InputError);
    CHECK_THROWS_AS(write_network({graph}, scratch.write("out.csv", "")), InputError);
  }
  CHECK_THROWS_AS(global_efficiency(Network{paw(), {"a", "b"}}), InputError);
  CHECK_THROWS_AS(write_network({paw(), {"a"}}, scratch.write("out.csv", "")), InputError);
}

TEST_CASE("so is an order, or a hidden space") {
  const Backend cpu{Workers(1)};
  for (const Order& order : {Order{false, {4}}, Order{false, {1, 1}}, Order{true, {4}}}) {
    CHECK_THROWS_AS(robustness(paw(), order), InputError);
    CHECK_THROWS_AS(removal_sequence(paw(), order, std::vector<Count>{1}, cpu.workers), InputError);
  }
  CHECK_THROWS_AS(removal_sequence(paw(), {false, {0, 1}}, std::vector<Count>{2, 1}, cpu.workers),
                  InputError);

  const HiddenSpace sound{1, {1, 2}, {0, 5}, {}, {.exponent = 2, .mu = 1}};
  CHECK(link_nodes(sound, Sampler::linear, {}, cpu).nodes == 2);
  HiddenSpace spaces[] = {sound, sound, sound};
  spaces[0].angle.pop_back();
  spaces[1].kappa[0] = 0.5;
  spaces[2].connection.dimension = 2;
  for (const HiddenSpace& space : spaces) {
    CHECK_THROWS_AS(link_nodes(space, Sampler::pairs, {}, cpu), InputError);
    CHECK_THROWS_AS(hyperbolic_radii(space), InputError);
  }
}

TEST_CASE("a key that a model gains changes its draws only away from its default") {
  for (const Model& model : models()) {
    const auto identity = [](const Model& of, Values more) {
      more.merge(defaults(of.parameters));
      return model_identity(of, more);
    };
    Model grown = model;
    grown.parameters.push_back({.key = "later", .kind = Kind::real, .help = "", .fallback = 1.0});
    CHECK(identity(grown, {}) == identity(model, {}));
    CHECK(identity(grown, {{"later", 2.0}}) != identity(model, {}));
  }
}

TEST_CASE("the strategies of a score take its highest") {
  Draws draws({1});
  Graph graph = random_graph(40, 70, draws);
  graph.weight_kind = WeightKind::length;
  for (Count e = 0; e < graph.edges.size(); ++e) graph.weights.push_back(draws.unit());
  const auto order = [&](const char* strategy) {
    return find_strategy(strategy)
        .order(defaults(order_parameters()), Network{graph}, {}, {})
        .items;
  };

  std::vector<bool> gone(graph.nodes);
  for (const Count next : order("strength_recalculated")) {
    std::vector<double> strength(graph.nodes);
    for (Count e = 0; e < graph.edges.size(); ++e) {
      const auto [u, v] = graph.edges[e];
      for (const Node end : {u, v}) strength[end] += gone[u] || gone[v] ? 0 : 1 / graph.weights[e];
    }
    CHECK(strength[next] == Approx(std::ranges::max(strength)));
    gone[next] = true;
  }
  CHECK(std::ranges::count(gone, true) == graph.nodes);

  const std::vector<double> drops = efficiency_drops({}, graph, false);
  CHECK(std::ranges::is_sorted(order("efficiency_drop_initial"), std::greater(),
                               [&](Count v) { return drops[v]; }));
}

}  // namespace
}  // namespace netfray::test
