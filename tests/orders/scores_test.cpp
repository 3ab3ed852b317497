#include <cstdlib>
#include <numeric>
#include <set>

#include "backend/paths/trees.hpp"
#include "graph/components.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/io.hpp"
#include "netfray/vulnerability.hpp"
#include "orders/support.hpp"
#include "scores/losses.hpp"
#include "support/remains.hpp"

namespace netfray::test {
namespace {

const Backend one_thread{Workers(1)};

// Four-cycles joined at opposite corners, which are the multiples of 3.
Graph diamonds(Node count) {
  std::vector<Edge> edges;
  for (Node v = 0; v < 3 * count; v += 3)
    edges.insert(edges.end(), {{v, v + 1}, {v, v + 2}, {v + 1, v + 3}, {v + 2, v + 3}});
  return make_graph(3 * count + 1, edges);
}

// What sampling should give on a graph that is one block.
std::vector<double> sampled_reference(const Graph& graph, const BetweennessOptions& options) {
  std::vector<Node> sources(graph.nodes);
  std::iota(sources.begin(), sources.end(), 0);
  std::ranges::sort(sources, {}, [&](Node v) { return random_key(options.stream, v); });
  sources.resize(options.sources);
  std::vector<double> scores = Remains(graph, options.links).betweenness_from(sources);
  for (double& score : scores) score *= static_cast<double>(graph.nodes) / options.sources;
  return scores;
}

Count distinct(const std::vector<double>& scores) {
  return std::set(scores.begin(), scores.end()).size();
}

}  // namespace

TEST_SUITE("backend") {
  TEST_CASE("betweenness equals the reference, with the bits of one CPU thread") {
    std::vector<Graph> graphs = assorted(simulated() ? 50 : 150, simulated() ? 2 : 12);
    graphs.push_back(side_by_side(graphs));
    for (const Graph& graph : graphs) {
      for (const bool links : {false, true}) {
        CAPTURE(graph.nodes);
        CAPTURE(links);
        const std::vector<double> scores = betweenness(backend(), graph, {.links = links});
        CHECK(mismatches(scores, Remains(graph, links).betweenness()) == 0);
        CHECK(scores == betweenness(one_thread, graph, {.links = links}));
      }
    }
  }

  TEST_CASE("path counts past 64 bits: a 50 by 50 grid") {
    const Graph graph = grid(50, 50);
    const BetweennessOptions options{.sources = simulated() ? 3U : 0U};
    const std::vector<double> scores = betweenness(backend(), graph, options);
    CHECK(scores == betweenness(one_thread, graph, options));
    if (simulated()) {
      CHECK(mismatches(scores, sampled_reference(graph, options)) == 0);
    } else {
      CHECK(std::ranges::max(scores) == near(90107.698637, 1e-11));
      CHECK(distinct(scores) == 25 * 26 / 2);  // an eighth of the grid
    }
  }

  TEST_CASE("path counts past a double: 1,100 four-cycles in a chain") {
    CHECK(betweenness(backend(), diamonds(1100))[1650] == 2'722'501);
  }

  TEST_CASE("more blocks than one GPU launch takes") {
    const Node count = simulated() ? 18'000 : 120'000;
    const std::vector<double> scores = betweenness(backend(), diamonds(count));
    // A side corner carries half the pairs that its cycle separates.
    Count wrong = 0;
    for (Node i = 0; i < count; ++i)
      wrong += scores[3 * i + 1] == (3.0 * i + 1) * (3.0 * (count - i) - 2) / 2 ? 0 : 1;
    CHECK(wrong == 0);
  }

  TEST_CASE("path counts past a double inside one block, beside a single path") {
    // The chain's ends are joined by a path as long, so a level holds both 1 and 2^1100 paths.
    Graph graph = diamonds(1100);
    const Node last = graph.nodes - 1;
    for (Node v = last; v < last + 2199; ++v) graph.edges.push_back({v, v + 1});
    graph.edges.push_back({0, last + 2199});
    graph = make_graph(last + 2200, graph.edges);
    for (const bool links : {false, true}) {
      BetweennessOptions options{.links = links, .sources = 3};
      while (random_key(options.stream, 0) >> 48 != 0) ++options.stream.key;  // so 0 is a source
      const std::vector<double> scores = betweenness(backend(), graph, options);
      CHECK(mismatches(scores, sampled_reference(graph, options)) == 0);
      CHECK(scores == betweenness(one_thread, graph, options));
    }
  }

  TEST_CASE("sampled betweenness scales up the sources with the smallest keys") {
    Draws draws({5});
    const Graph graph = with_random_edges(ring(90), 60, draws);
    for (const bool links : {false, true}) {
      for (const Node sources : {1, 16, 17, 90}) {
        const BetweennessOptions options{links, sources, {sources}};
        CHECK(mismatches(betweenness(backend(), graph, options),
                         sampled_reference(graph, options)) == 0);
      }
    }
  }

  TEST_CASE("counting and detours find the same losses") {
    for (const Graph& graph : assorted(simulated() ? 16 : 70, simulated() ? 1 : 6)) {
      for (const bool links : {false, true}) {
        for (const Component& component : components_without(graph, links, {}, Workers(1))) {
          std::vector<Count> all(component.items.size());
          std::iota(all.begin(), all.end(), 0);
          CHECK((losses_by_counting(backend(), component.graph, links, all) ==
                 paths::hop_losses(Workers(3), component.graph, links)));
        }
      }
    }
  }

  TEST_CASE("efficiency drops equal brute force") {
    std::vector<Graph> graphs = assorted(40, simulated() ? 1 : 12);
    Draws draws({6});
    graphs.push_back(random_graph(simulated() ? 45 : 100, 600, draws));  // enough links for a GPU
    for (const Graph& graph : graphs) {
      for (const bool links : {false, true}) {
        const std::vector<double> drops = efficiency_drops(backend(), graph, links);
        CHECK(mismatches(drops, Remains(graph, links).efficiency_drops()) == 0);
      }
    }
  }
}

TEST_CASE("every vector width gives the same betweenness") {
  Draws draws({7});
  const Graph graph = side_by_side({clustered(300, draws), grid(40, 12)});
  for (const bool links : {false, true}) {
    const std::vector<double> widest = betweenness(one_thread, graph, {.links = links});
    for (const char* limit : {"avx2", "portable"}) {
      setenv("NETFRAY_VECTORS", limit, 1);
      CHECK(betweenness(one_thread, graph, {.links = links}) == widest);
    }
    unsetenv("NETFRAY_VECTORS");
  }
}

TEST_CASE("sampled betweenness is unbiased across blocks and components") {
  Draws draws({8});
  const Graph graph =
      side_by_side({with_random_edges(random_tree(40, draws), 8, draws), clustered(25, draws)});
  constexpr unsigned kSamples = 2000;
  for (const bool links : {false, true}) {
    const std::vector<double> exact = Remains(graph, links).betweenness();
    std::vector<double> sum(exact.size());
    std::vector<double> squares(exact.size());
    for (unsigned sample = 0; sample < kSamples; ++sample) {
      const std::vector<double> scores = betweenness(one_thread, graph, {links, 5, {sample}});
      for (Count i = 0; i < exact.size(); ++i) {
        sum[i] += scores[i] - exact[i];
        squares[i] += std::pow(scores[i] - exact[i], 2);
      }
    }
    CHECK(std::ranges::max(squares) > 1);
    for (Count i = 0; i < exact.size(); ++i)
      CHECK(std::abs(sum[i]) <= 4.5 * std::sqrt(squares[i]) + 1e-6);
  }
}

TEST_CASE("symmetric nodes and links tie exactly, however they are numbered") {
  Draws draws({9});
  const Graph graph = shuffled(ring(211, 3), draws);
  CHECK(distinct(betweenness(backend(), graph)) == 1);
  CHECK(distinct(betweenness(backend(), graph, {.links = true})) == 3);
  CHECK(distinct(efficiency_drops(backend(), graph, false)) == 1);
}

TEST_CASE("a drop is divided by the original number of pairs") {
  CHECK(efficiency_drops(backend(), star(4), false) ==
        std::vector{0.75, 1 / 3.0, 1 / 3.0, 1 / 3.0});
}

TEST_CASE("the progress of efficiency drops climbs to 1") {
  std::vector<double> reports;
  efficiency_drops(one_thread, side_by_side({grid(9, 9), ring(30), path(4)}), false,
                   {[&](double done) { reports.push_back(done); }});
  REQUIRE(reports.size() >= 3);
  CHECK(std::ranges::is_sorted(reports));
  CHECK(reports.back() == near(1));
}

TEST_SUITE("shared backend") {
  TEST_CASE("betweenness of real networks equals the reference") {
    for (const std::string name : {"karate.gml", "celegansneural.gml", "Kdl.graphml"}) {
      const Graph graph =
          read_network(shared_file("data/networks/" + name), {{"directed", false}}).graph;
      for (const bool links : {false, true}) {
        const std::vector<double> scores = betweenness(backend(), graph, {.links = links});
        CHECK(mismatches(scores, Remains(graph, links).betweenness()) == 0);
        CHECK(scores == betweenness(one_thread, graph, {.links = links}));
      }
    }
  }
}

}  // namespace netfray::test
