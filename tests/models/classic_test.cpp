#include <map>

#include "core/portable_math.hpp"
#include "core/random.hpp"
#include "support.hpp"

namespace netfray::test {
namespace {

// Checks that `outcomes` different graphs come up, all equally often.
void check_uniform(std::size_t outcomes, const std::function<Graph(std::uint32_t)>& make) {
  const std::uint32_t trials = 200 * outcomes;
  std::map<std::vector<Edge>, Tally> tallies;
  for (std::uint32_t trial = 0; trial < trials; ++trial) ++tallies[make(trial).edges].seen;
  CHECK(tallies.size() == outcomes);
  for (auto& [edges, tally] : tallies) {
    tally.expect(1.0 / outcomes, trials);
    CHECK(tally.fits());
  }
}

TEST_CASE("portable functions agree with the C library") {
  Draws draws({1});
  for (int i = 0; i < 20'000; ++i) {
    const double x = std::ldexp(draws.unit() + 1, static_cast<int>(draws.below(2090)) - 1070);
    const double t = std::ldexp(2 * draws.unit() - 1, -static_cast<int>(draws.below(4) * i % 60));
    CHECK(portable::log(x) == near(std::log(x), 1e-15));
    CHECK(portable::log(1 + t) == near(std::log(1 + t), 1e-15));
    CHECK(portable::log1p(t) == near(std::log1p(t), 1e-15));
    CHECK(portable::exp(700 * t) == near(std::exp(700 * t), 1e-15));
    CHECK(portable::expm1(t) == near(std::expm1(t), 1e-15));
    CHECK(portable::cbrt(x) == near(std::cbrt(x), 1e-15));
    CHECK(portable::pow(x, t / 2) == near(std::pow(x, t / 2), 2e-13));
    CHECK(portable::sin_pi(t) == near(std::sin(std::acos(-1.0L) * t), 2e-15));
  }
  CHECK(portable::pow(0, 2) == 0);
  CHECK(portable::pow(1, 0.3) == 1);
  CHECK(portable::cbrt(27) == 3);
  CHECK(portable::exp(-745) == std::exp(-745));
  CHECK(std::isinf(portable::exp(709.9)));
}

TEST_CASE("models give simple graphs of the planned size, on any number of threads") {
  const std::vector<std::pair<std::string_view, Values>> cases{
      {"ba", {{"nodes", 2.0}, {"links", 1.0}}},
      {"ba", {{"nodes", 60.0}, {"links", 40.0}}},
      {"ba", {{"nodes", 60'000.0}}},
      {"ke", {{"nodes", 3.0}}},
      {"ke", {{"nodes", 500.0}, {"links", 7.0}, {"mu", 1.0}}},
      {"ke", {{"nodes", 500.0}, {"mu", 0.0}}},
      {"er", {{"nodes", 1.0}, {"edges", 0.0}}},
      {"er", {{"nodes", 700.0}, {"edges", 122'000.0}}},
      {"er", {{"nodes", 700.0}, {"edges", 240'000.0}}},
      {"er", {{"nodes", 700.0}, {"edges", 244'650.0}}},
      {"ws", {{"nodes", 5.0}, {"rewire", 1.0}}},
      {"ws", {{"nodes", 40.0}, {"neighbours", 38.0}, {"rewire", 1.0}}},
      {"ws", {{"nodes", 3000.0}}}};
  for (const auto& [name, values] : cases) {
    const Model& model = find_model(name);
    const ModelPlan plan = model.plan(resolve(model.parameters, values), {});
    const Graph graph = draw(name, values, 0, {Workers(1)}).graph;
    CHECK(well_formed(graph));
    CHECK(graph.nodes == plan.nodes);
    CHECK(graph.edges.size() == plan.edges);
    CHECK(graph == draw(name, values, 0, {Workers(3)}).graph);
  }
  CHECK(draw("ba", {{"nodes", 5000.0}}).graph.edges.size() == 9997);
  CHECK(draw("ke", {{"nodes", 15'000.0}, {"links", 5.0}}).graph.edges.size() == 74'985);
}

TEST_CASE("impossible models are refused") {
  CHECK(contains(refusal([] { find_model("bb"); }), R"(did you mean "ba")"));
  CHECK(contains(plan_refusal("ba", {{"nodes", 5.0}, {"links", 5.0}}), "below"));
  CHECK(contains(plan_refusal("ba", {{"nodes", 2e9}, {"links", 1e9}}), "the limit"));
  CHECK(contains(plan_refusal("ke", {{"nodes", 5.0}, {"links", 1.0}}), "from 2"));
  CHECK(contains(plan_refusal("er", {{"nodes", 5.0}, {"edges", 11.0}}), "at most 10"));
  CHECK(contains(plan_refusal("ws", {{"nodes", 9.0}, {"neighbours", 3.0}}), "even"));
  CHECK(contains(plan_refusal("ws", {{"nodes", 4.0}}), "at most 3"));
}

TEST_CASE("ER favours no graph, sparse or dense") {
  for (const double edges : {2.0, 4.0}) {
    check_uniform(15, [&](std::uint32_t trial) {
      return draw("er", {{"nodes", 4.0}, {"edges", edges}}, trial, {Workers(1)}).graph;
    });
  }
}

TEST_CASE("BA, and KE with only long-range links, have the degrees of preferential attachment") {
  constexpr double kNodes = 20'000;
  for (const auto& [name, values] : {std::pair{"ba", Values{{"nodes", kNodes}}},
                                     {"ke", Values{{"nodes", kNodes}, {"mu", 1.0}}}}) {
    std::map<Node, Sample> fractions{{2, {}}, {3, {}}, {5, {}}, {10, {}}, {30, {}}};
    for (std::uint32_t r = 0; r < 30; ++r) {
      const std::vector<Node> degree = degrees(draw(name, values, r).graph);
      for (auto& [k, sample] : fractions) sample.add(std::ranges::count(degree, k) / kNodes);
    }
    // 2m(m + 1) / (k(k + 1)(k + 2)), with m = 2
    for (const auto& [k, sample] : fractions) CHECK(sample.has_mean(12.0 / k / (k + 1) / (k + 2)));
  }
}

TEST_CASE("WS clustering falls as the cube of the links left in place") {
  const auto ring = [](double rewire) {
    return draw("ws", {{"nodes", 20'000.0}, {"neighbours", 10.0}, {"rewire", rewire}}).graph;
  };
  CHECK(clustering(ring(0)) == near(2.0 / 3, 1e-9));
  CHECK(clustering(ring(0.1)) == near(2.0 / 3 * 0.729, 0.02));  // Barrat and Weigt (2000)
}

TEST_CASE("randomization keeps degrees and erases clustering") {
  const Graph graph = draw("ke", {{"nodes", 5000.0}}).graph;
  const Graph shuffled = randomize(graph, {}, Workers(1));
  CHECK(well_formed(shuffled));
  CHECK(degrees(shuffled) == degrees(graph));
  CHECK(clustering(graph) == near(0.441, 0.05));
  CHECK(clustering(shuffled) < 0.01);
  CHECK(shuffled == randomize(graph, {}, Workers(3)));
  CHECK(shuffled != randomize(graph, {.seed = 2}, Workers(1)));
}

TEST_CASE("randomization reaches every graph of the same degrees equally often") {
  const Graph hexagon = make_graph(6, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}});
  check_uniform(60 + 10, [&](std::uint32_t trial) {  // hexagons, and pairs of triangles
    return randomize(hexagon, {.realization = trial}, Workers(1));
  });
}

TEST_CASE("randomization leaves alone what cannot move") {
  for (const Graph& graph : {Graph{}, make_graph(2, {{0, 1}}), make_graph(3, {{0, 1}, {0, 2}})})
    CHECK(randomize(graph, {}, Workers(1)) == graph);
  const Graph weighted{2, {{0, 1}}, WeightKind::length, {2}};
  CHECK(randomize(weighted, {}, Workers(1)) == weighted);
}

}  // namespace
}  // namespace netfray::test
