#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "netfray/io.hpp"
#include "orders/support.hpp"
#include "processes/methods.hpp"
#include "support/remains.hpp"

namespace netfray::test {
namespace {

using Scores = std::function<std::vector<double>(const Remains&)>;

const Value in_giant = std::string("giant");

bool complete(const Graph& graph, Order order) {
  std::vector<Count> all(order.links ? graph.edges.size() : graph.nodes);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(order.items);
  return order.items == all;
}

// How many removals did not take a highest score, with scores renewed every `batch` removals. If
// confined, each must be in a largest component, and need be highest only in its own.
Count wrong_steps(const Graph& graph, const Order& order, const Scores& scores, Count batch = 1,
                  bool confined = false) {
  REQUIRE(complete(graph, order));
  Remains left(graph, order.links);
  const auto node_of = [&](Count item) { return order.links ? graph.edges[item].u : item; };
  std::vector<double> score;
  Count wrong = 0;
  for (Count k = 0; k < order.items.size(); ++k) {
    if (k % batch == 0) score = scores(left);
    const Count item = order.items[k];
    const std::vector<int> distance = left.distances(node_of(item));
    bool right = !confined || left.component_sizes()[item] == left.giant_nodes();
    for (Count rival = 0; rival < left.items(); ++rival) {
      if (left.gone(rival) || (confined && distance[node_of(rival)] < 0)) continue;
      right &= score[rival] <= score[item] * (1 + 1e-11);
    }
    wrong += right ? 0 : 1;
    left.remove(item);
  }
  return wrong;
}

void check_recalculated(std::string_view strategy, Values values, const Scores& scores,
                        const std::vector<Graph>& graphs) {
  for (const bool confined : {false, true}) {
    if (confined) values["within"] = in_giant;
    for (const Graph& graph : graphs) {
      CAPTURE(graph.nodes);
      CAPTURE(confined);
      CHECK(wrong_steps(graph, attack(strategy, {graph}, values), scores, 1, confined) == 0);
    }
  }
}

// Whether each count is within 4.5 standard deviations of an equal share.
template <class Key>
bool uniform(const std::map<Key, double>& counts, Count kinds) {
  double total = 0;
  for (const auto& [key, count] : counts) total += count;
  const double mean = total / kinds;
  return counts.size() == kinds && std::ranges::all_of(counts, [&](const auto& entry) {
           return std::abs(entry.second - mean) < 4.5 * std::sqrt(mean);
         });
}

// Has what any strategy needs.
Network furnished(Graph graph) {
  graph.weight_kind = WeightKind::strength;
  graph.weights.assign(graph.edges.size(), 0.1);
  Network network{.graph = graph, .hidden = HiddenSpace{}};
  for (Node v = 0; v < graph.nodes; ++v)
    network.hidden->angle.push_back(v * (~Count{0} / graph.nodes));
  for (Node v = 0; v < graph.nodes; ++v) {
    network.attributes["x"][v] = std::to_string(v);
    network.attributes["y"][v] = "0";
  }
  return network;
}

Values keys_for(const Strategy& strategy) {
  return strategy.name == "attribute" ? Values{{"attribute", std::string("y")}} : Values();
}

std::string plan_refusal(std::string_view strategy, const Values& values) {
  return refusal(
      [&] { find_strategy(strategy).plan(resolve(order_parameters(), values), {10, 20}); });
}

}  // namespace

TEST_SUITE("backend") {
  TEST_CASE("attacks by distances give the order of one CPU thread") {
    Draws draws({1});
    const Network network{random_graph(simulated() ? 60 : 250, simulated() ? 500 : 700, draws)};
    const auto same = [&](std::string_view strategy, const Values& values) {
      return attack(strategy, network, values) ==
             attack(strategy, network, values, 1, {Workers(1)});
    };
    CHECK(same("betweenness_initial", {}));
    CHECK(same("betweenness_recalculated", {}));
    CHECK(same("betweenness_recalculated",
               {{"remove", removing(true)}, {"batch", 20.0}, {"betweenness_sources", 20.0}}));
    CHECK(same("efficiency_greedy", {{"candidates", 4.0}}));
    CHECK(same("efficiency_greedy", {{"batch", 10.0}}));
  }
}

TEST_CASE("initial attacks go by the scores of the intact graph") {
  constexpr Count kNever = ~Count{0};
  for (const Graph& graph : assorted(60, 5)) {
    CHECK(wrong_steps(graph, attack("degree_initial", {graph}), &Remains::degrees, kNever) == 0);
    for (const bool links : {false, true}) {
      const Order order = attack("betweenness_initial", {graph}, {{"remove", removing(links)}});
      CHECK(order.links == links);
      CHECK(wrong_steps(graph, order, &Remains::betweenness, kNever) == 0);
    }
  }
}

TEST_CASE("degree_recalculated always takes a highest degree") {
  check_recalculated("degree_recalculated", {}, &Remains::degrees, assorted(60, 6));
}

TEST_CASE("betweenness_recalculated always takes a highest betweenness") {
  for (const bool links : {false, true}) {
    check_recalculated("betweenness_recalculated", {{"remove", removing(links)}},
                       &Remains::betweenness, assorted(44, 5));
  }
}

TEST_CASE("efficiency_greedy equals brute force") {
  for (const bool links : {false, true}) {
    check_recalculated("efficiency_greedy", {{"remove", removing(links)}},
                       &Remains::efficiency_drops, assorted(26, 5));
  }
}

TEST_CASE("a batch goes by the scores at its start") {
  for (const Graph& graph : assorted(40, 5)) {
    for (const Count batch : {3, 1000}) {
      const Values values{{"remove", removing(true)}, {"batch", static_cast<double>(batch)}};
      CHECK(wrong_steps(graph, attack("betweenness_recalculated", {graph}, values),
                        &Remains::betweenness, batch) == 0);
    }
  }
}

TEST_CASE("the greedy candidates are those of highest betweenness") {
  Draws draws({2});
  for (int round = 0; round < 20; ++round) {
    const Graph graph = with_random_edges(random_tree(30, draws), 25, draws);
    const Remains whole(graph, false);
    const std::vector<double> central = whole.betweenness();
    const std::vector<double> drop = whole.efficiency_drops();
    std::vector<Count> best(graph.nodes);
    std::iota(best.begin(), best.end(), 0);
    std::ranges::sort(best, std::greater(), [&](Count v) { return central[v]; });
    for (const int candidates : {1, 3}) {
      const Order order = attack("efficiency_greedy", {graph}, {{"candidates", 1.0 * candidates}});
      CHECK(complete(graph, order));
      CHECK(order.items[0] == *std::ranges::max_element(best.begin(), best.begin() + candidates, {},
                                                        [&](Count v) { return drop[v]; }));
    }
  }
}

TEST_CASE("collective_influence always takes a highest influence, then a highest degree") {
  for (const unsigned radius : {1, 2, 3, 4, 6}) {
    CAPTURE(radius);
    const auto scores = [&](const Remains& left) {
      std::vector<double> score = left.influences(radius);
      const std::vector<double> degree = left.degrees();
      for (Count v = 0; v < score.size(); ++v) score[v] += degree[v] / 1024;
      return score;
    };
    check_recalculated("collective_influence", {{"radius", 1.0 * radius}}, scores, assorted(70, 5));
  }
}

TEST_CASE("core_hd takes the highest degree in the 2-core, then halves the largest tree") {
  const auto scores = [](const Remains& left) {
    std::vector<double> score = left.core_degrees();
    if (std::ranges::max(score) > 0) return score;
    score = left.component_sizes();
    for (Node v = 0; v < score.size(); ++v) {
      Remains without = left;
      without.remove(v);
      const std::vector<int> distance = left.distances(v);
      for (Node u = 0; u < score.size(); ++u) {
        if (distance[u] != 1) continue;
        const auto branch =
            std::ranges::count_if(without.distances(u), [](int d) { return d >= 0; });
        if (2 * branch > score[v]) score[v] = 0;
      }
    }
    return score;
  };
  for (const Graph& graph : assorted(50, 6))
    CHECK(wrong_steps(graph, attack("core_hd", {graph}), scores) == 0);
}

TEST_CASE("within giant, a recalculated attack never leaves the largest component") {
  const auto any = [](const Remains& left) { return std::vector<double>(left.items()); };
  for (const Graph& graph : assorted(40, 4)) {
    for (const char* strategy : {"core_hd", "betweenness_recalculated", "efficiency_greedy"}) {
      for (const bool reinsert : {false, true}) {
        const Values values{
            {"within", in_giant}, {"reinsert", reinsert}, {"batch", 4.0}, {"candidates", 3.0}};
        CHECK(wrong_steps(graph, attack(strategy, {graph}, values), any, 1, true) == 0);
      }
    }
  }
}

TEST_CASE("strength_initial adds up strengths, which are inverse lengths") {
  Graph graph = path(4);
  graph.weights = {1, 2, 8};
  graph.weight_kind = WeightKind::strength;
  CHECK(attack("strength_initial", {graph}).items == std::vector<Count>{2, 3, 1, 0});
  graph.weight_kind = WeightKind::length;
  CHECK(attack("strength_initial", {graph}).items == std::vector<Count>{1, 0, 2, 3});
}

TEST_CASE("localized damage spreads outward, a component at a time") {
  for (const Graph& graph : assorted(60, 5)) {
    const Order order = attack("localized", {graph});
    REQUIRE(complete(graph, order));
    for (auto first = order.items.begin(); first != order.items.end();) {
      const std::vector<int> distance = Remains(graph, false).distances(*first);
      const auto end = first + std::ranges::count_if(distance, [](int d) { return d >= 0; });
      CHECK(std::ranges::is_sorted(first, end, {}, [&](Count v) { return distance[v]; }));
      first = end;
    }
  }
}

TEST_CASE("localized_arc removes a contiguous arc") {
  const Network network = furnished({.nodes = 40});
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    std::set<Count> arc;
    for (const Count v : attack("localized_arc", network, {}, seed).items) {
      CHECK((arc.empty() || arc.contains((v + 1) % 40) || arc.contains((v + 39) % 40)));
      arc.insert(v);
    }
  }
}

TEST_CASE("a given order names nodes or links, and may be partial") {
  const Scratch scratch;
  const Network network{.graph = path(4), .names = {"a", "b", "c", "d"}};
  const auto given = [&](std::string_view lines, bool links) {
    const std::string file = scratch.write("order.txt", lines);
    return attack("order", network, {{"order", file}, {"remove", removing(links)}});
  };
  CHECK(given("c\na\n", false) == Order{false, {2, 0}});
  CHECK(given("d c\na b\nb c\n", true) == Order{true, {2, 0, 1}});
  CHECK(contains(refusal([&] { given("a\nzz\n", false); }), "zz"));
  CHECK(contains(plan_refusal("order", {}), "--order FILE"));
}

TEST_CASE("random orders are uniform") {
  for (const bool links : {false, true}) {
    std::map<std::vector<Count>, double> seen;
    for (std::uint64_t seed = 0; seed < 2400; ++seed)
      ++seen[attack("random", {ring(4)}, {{"remove", removing(links)}}, seed).items];
    CHECK(uniform(seen, 24));
  }
}

TEST_CASE("symmetric nodes are equally likely to go first") {
  const Network network = furnished(side_by_side({ring(7, 2), ring(7, 2)}));
  for (const Strategy& strategy : strategies()) {
    if (!strategy.uses_seed) continue;
    CAPTURE(strategy.name);
    std::map<Count, double> first;
    for (std::uint64_t seed = 0; seed < 700; ++seed)
      ++first[attack(strategy.name, network, keys_for(strategy), seed, {Workers(1)}).items[0]];
    CHECK(uniform(first, 14));
  }
}

TEST_CASE("near-linear attacks are whole, and the same on any number of threads") {
  Draws draws({3});
  const Network network = furnished(clustered(20'000, draws));
  for (const char* strategy :
       {"random", "degree_initial", "degree_recalculated", "strength_initial", "localized",
        "localized_arc", "collective_influence", "core_hd"}) {
    const Order order = attack(strategy, network);
    CHECK(complete(network.graph, order));
    CHECK(order == attack(strategy, network, {}, 1, {Workers(1)}));
  }
}

TEST_CASE("a shuffle shared among threads equals one thread's") {
  const Network network{{.nodes = 300'000}};
  const Order order = attack("random", network);
  CHECK(complete(network.graph, order));
  CHECK(order == attack("random", network, {}, 1, {Workers(1)}));
}

TEST_CASE("every attack notices a stop") {
  const Backend stopped{Workers(2)};
  stopped.workers.stop();
  for (const Strategy& strategy : strategies()) {
    if (strategy.uses_seed)
      CHECK_THROWS_AS(attack(strategy.name, furnished(grid(5, 5)), keys_for(strategy), 1, stopped),
                      Interrupted);
  }
}

TEST_CASE("reinsertion leaves only removals that are needed for 1%") {
  Draws draws({4});
  const Graph graph = random_graph(400, 450, draws);
  for (const bool links : {false, true}) {
    Values values{{"remove", removing(links)}};
    const Order plain = attack("random", {graph}, values);
    values["reinsert"] = true;
    const Order order = attack("random", {graph}, values);
    REQUIRE(complete(graph, order));
    const Count needed = robustness(graph, order).to_hundredth.value();
    CHECK(needed < robustness(graph, plain).to_hundredth.value());
    for (Count spared = 0; spared < needed; spared += 9) {
      Remains left(graph, links);
      for (Count k = 0; k < needed; ++k) {
        if (k != spared) left.remove(order.items[k]);
      }
      CHECK(left.giant_nodes() > 4);
    }
  }
}

TEST_CASE("robustness follows the largest component") {
  for (const Graph& graph : assorted(130, 1)) {
    for (const bool links : {false, true}) {
      const Order order = attack("random", {graph}, {{"remove", removing(links)}});
      Remains left(graph, links);
      std::vector<Node> giant{left.giant_nodes()};
      for (const Count item : order.items) {
        left.remove(item);
        giant.push_back(left.giant_nodes());
      }
      const auto removals_to = [&](Node parts) -> std::optional<Count> {
        for (Count k = 0; k < giant.size(); ++k) {
          if (giant[k] * parts <= graph.nodes) return k;
        }
        return {};
      };
      const Robustness found = robustness(graph, order);
      CHECK(found.to_half == removals_to(2));
      CHECK(found.to_tenth == removals_to(10));
      CHECK(found.to_hundredth == removals_to(100));
      const double sum = std::accumulate(giant.begin() + 1, giant.end(), 0.0);
      REQUIRE(found.index.has_value() == !order.items.empty());
      if (found.index) CHECK(*found.index == near(sum / order.items.size() / graph.nodes));
    }
  }
  CHECK(robustness(star(10), {.items = {0}}) == Robustness{.to_half = 1, .to_tenth = 1});
}

TEST_CASE("an item lives through the steps before its removal") {
  const std::vector<Count> removed{0, 1, 1, 3};
  const Sequence nodes = removal_sequence(path(5), {.items = {4, 0, 2, 1}}, removed, Workers(1));
  CHECK(nodes.steps == 4);
  CHECK(nodes.node_life == std::vector<Step>{3, 4, 3, 4, 1});
  CHECK(nodes.edge_life.empty());
  const Sequence links = removal_sequence(path(5), {true, {3, 1, 0}}, removed, Workers(1));
  CHECK(links.edge_life == std::vector<Step>{3, 3, 4, 1});
  CHECK(links.node_life.empty());
}

TEST_CASE("a plan refuses what does not suit, and says what would") {
  CHECK(contains(refusal([] { find_strategy("corehd"); }), "core_hd"));
  CHECK(contains(plan_refusal("core_hd", {{"remove", removing(true)}}), "betweenness_initial"));
  CHECK(contains(plan_refusal("strength_initial", {}), "--weights"));
  CHECK(contains(plan_refusal("localized_arc", {}), "s1"));
  CHECK(contains(plan_refusal("efficiency_greedy", {{"batch", 0.0}}), "batch"));
}

TEST_SUITE("shared") {
  // The bounds are an independent implementation's counts, with 5% of room where ties matter.
  TEST_CASE("removals that cut the power grid to 1%") {
    const Network power = read_network(shared_file("data/networks/power.gml"));
    const auto removals = [&](std::string_view strategy, const Values& values = {}) {
      return robustness(power.graph, attack(strategy, power, values)).to_hundredth.value();
    };
    CHECK(removals("degree_recalculated") >= 670);
    CHECK(removals("degree_recalculated") <= 835);
    CHECK(removals("collective_influence") == near(590, 0.05));
    CHECK(removals("core_hd") == near(540, 0.05));
    CHECK(removals("core_hd", {{"reinsert", true}}) == near(313, 0.05));
    CHECK(removals("betweenness_recalculated") == near(316, 0.05));
    const Order confined = attack("betweenness_recalculated", power, {{"within", in_giant}});
    CHECK(robustness(power.graph, confined).to_hundredth.value() <= 290);
    const Order reinserted = with_reinsertion(power.graph, confined, Workers(1));
    CHECK(robustness(power.graph, reinserted).to_hundredth.value() <= 275);
  }
}

}  // namespace netfray::test
