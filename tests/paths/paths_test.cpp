// Paths along directions and lengths. tests/cli/test_paths.py compares the values with NetworkX;
// here are the methods' own limits, and the same bits on every back end.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "compute/tree_graph.hpp"
#include "core/random.hpp"
#include "counts/shapes.hpp"
#include "graph/strong_components.hpp"
#include "kernels/gpu.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/metrics.hpp"
#include "netfray/models.hpp"
#include "netfray/vulnerability.hpp"
#include "support/harness.hpp"

namespace netfray::test {
namespace {

Graph random_digraph(Draws& draws, Node nodes, Count arcs) {
  std::vector<Edge> ends(arcs);
  for (Edge& arc : ends)
    arc = {static_cast<Node>(draws.below(draws.below(nodes) + 1)),
           static_cast<Node>(draws.below(nodes))};
  for (Count i = 0; i < arcs; i += 3) std::swap(ends[i].u, ends[i].v);
  return make_digraph(nodes, ends);
}

Graph with_lengths(Graph graph, Draws& draws) {
  graph.weight_kind = WeightKind::length;
  for (Count e = 0; e < graph.edges.size(); ++e)
    graph.weights.push_back(0.1 * static_cast<double>(1 + draws.below(4)));
  return graph;
}

Sequence random_sequence(Draws& draws, const Graph& graph) {
  Sequence sequence{3, std::vector<Step>(graph.nodes), std::vector<Step>(graph.edges.size())};
  for (std::vector<Step>* lives : {&sequence.node_life, &sequence.edge_life}) {
    for (Step& life : *lives) life = std::min<Step>(3, draws.below(12));
  }
  return sequence;
}

Adjacency out_rows(const Graph& graph) {
  Adjacency rows{std::vector<Count>(graph.nodes + 1)};
  for (const auto [u, v] : graph.edges) ++rows.offsets[u + 1], rows.targets.push_back(v);
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  return rows;
}

// 0 for the source, and for what it does not reach.
std::vector<Node> hops_from(const Adjacency& rows, Node source) {
  std::vector<Node> hops(rows.nodes());
  std::vector<Node> queue{source};
  for (Count head = 0; head < queue.size(); ++head) {
    for (const Node u : rows.neighbours(queue[head])) {
      if (hops[u] == 0 && u != source) hops[u] = hops[queue[head]] + 1, queue.push_back(u);
    }
  }
  return hops;
}

paths::Digraph to_search(const Graph& graph) {
  paths::Digraph search{out_rows(graph), {}, std::vector<char>(graph.nodes)};
  const std::vector<Node> component = strong_components(search.rows, Workers(1));
  for (Node v = 0; v < graph.nodes; ++v) {
    search.in_giant[v] = component[v] == component[0] ? 1 : 0;
    if (search.rows.degree(v) > 0) search.sources.push_back(v);
  }
  return search;
}

std::vector<SourceSums> slow_sums(const paths::Digraph& graph) {
  std::vector<SourceSums> all;
  for (const Node source : graph.sources) {
    SourceSums& sums = all.emplace_back();
    const std::vector<Node> hops = hops_from(graph.rows, source);
    for (Node v = 0; v < hops.size(); ++v) {
      if (hops[v] > 0) sums.closeness += fixed_inverse(hops[v]);
      if (graph.in_giant[v] == 0) continue;
      sums.distances += hops[v];
      sums.eccentricity = std::max(sums.eccentricity, hops[v]);
    }
  }
  return all;
}

// A small world with a hub of many arcs, a long ring, and many tiny parts.
std::vector<paths::Digraph> shapes(Node nodes) {
  Draws draws({5});
  std::vector<Edge> world = random_digraph(draws, nodes, Count{2} * nodes).edges;
  std::vector<Edge> ring;
  std::vector<Edge> pairs;
  for (Node v = 0; v < nodes; ++v) {
    if (v < 150) world.push_back({1, v});
    ring.push_back({v, (v + 1) % (nodes - 9)});
    pairs.push_back({v, v / 3 * 3});
  }
  return {to_search(make_digraph(nodes, world)), to_search(make_digraph(nodes, ring)),
          to_search(make_digraph(nodes, pairs))};
}

TEST_CASE("strong components along an attack are those that mutual reach gives") {
  Draws draws({1});
  for (int trial = 0; trial < 120; ++trial) {
    const Graph graph = random_digraph(draws, 1 + draws.below(14), draws.below(45));
    const bool links = trial % 2 == 1;
    std::vector<Count> order(links ? graph.edges.size() : graph.nodes);
    std::iota(order.begin(), order.end(), 0);
    for (Count i = 1; i < order.size(); ++i) std::swap(order[i], order[draws.below(i + 1)]);
    if (trial % 3 == 0) order.resize(order.size() / 2);
    const std::vector<Node> sizes = strong_giant_sizes(graph, links, order, Workers(1));
    for (Count k = 0; k <= order.size(); ++k) {
      const auto gone = [&](Count item) {
        return std::ranges::count(std::span(order).first(k), item) > 0;
      };
      Graph rest{.nodes = graph.nodes, .directed = true};
      for (Count e = 0; e < graph.edges.size(); ++e) {
        if (!(links ? gone(e) : gone(graph.edges[e].u) || gone(graph.edges[e].v)))
          rest.edges.push_back(graph.edges[e]);
      }
      const Adjacency rows = out_rows(rest);
      Node largest = 0;
      for (Node v = 0; v < graph.nodes; ++v) {
        Node size = links || !gone(v) ? 1 : 0;
        for (Node u = 0; u < graph.nodes; ++u)
          size += hops_from(rows, v)[u] > 0 && hops_from(rows, u)[v] > 0 ? 1 : 0;
        largest = std::max(largest, size);
      }
      CHECK(sizes[k] == largest);
    }
  }
}

TEST_CASE("each width of vector searches along arcs alike") {
  const std::vector<paths::Digraph> graphs = shapes(700);
  for (const char* limit : {"portable", "avx2", "avx512"}) {
    setenv("NETFRAY_VECTORS", limit, 1);
    const auto sums = paths::reach({}, graphs, {});
    for (std::size_t g = 0; g < graphs.size(); ++g) CHECK(sums[g] == slow_sums(graphs[g]));
  }
  unsetenv("NETFRAY_VECTORS");
}

TEST_CASE("a batch that reaches little leaves nothing behind for the next") {
  const std::vector<paths::Digraph> graphs{shapes(9000).back()};
  CHECK(paths::reach({Workers(1)}, graphs, {}).front() == slow_sums(graphs.front()));
}

TEST_CASE("more shortest paths than a double can count") {
  std::vector<Edge> arcs;  // 1,100 diamonds in a row
  for (Node joint = 0; joint < 3300; joint += 3) {
    for (const Node side : {joint + 1, joint + 2})
      arcs.insert(arcs.end(), {{joint, side}, {side, joint + 3}});
  }
  const std::vector<double> scores = betweenness({}, make_digraph(3301, arcs));
  CHECK(scores[1650] == near(1650.0 * 1650));
  CHECK(scores[1651] == near(1651.0 * 1648 / 2));
}

TEST_CASE("a link too short to show in a sum still carries its paths") {
  const Graph line{4, {{0, 1}, {1, 2}, {2, 3}}, WeightKind::length, {1, 1e-30, 1}};
  CHECK(betweenness({}, line) == std::vector{0.0, 2.0, 2.0, 0.0});
  const std::vector<double> drops = efficiency_drops({}, line, true);
  CHECK(drops[0] == near(2.5 / 6));
  CHECK(drops[1] == near(1e30 / 6));
}

TEST_CASE("sampled betweenness along lengths has no bias") {
  Draws draws({2});
  const Graph graph = with_lengths(random_digraph(draws, 30, 120), draws);
  for (const bool links : {false, true}) {
    const auto total = [&](Node sources, Count key) {
      const std::vector<double> scores = betweenness({}, graph, {links, sources, {key}});
      return std::reduce(scores.begin(), scores.end());
    };
    double mean = 0;
    for (Count key = 0; key < 300; ++key) mean += total(10, key) / 300;
    CHECK(mean == near(total(0, 0), 0.02));
    CHECK(total(10, 1) != total(10, 2));
  }
}

TEST_CASE("randomizing keeps each node's arcs in and out, and each link's weight") {
  Draws draws({3});
  const Graph arcs = with_lengths(random_digraph(draws, 60, 200), draws);
  const auto kept = [](const Graph& graph) {
    std::vector<std::pair<Node, double>> weights;
    weights.reserve(graph.edges.size());
    for (Count e = 0; e < graph.edges.size(); ++e)
      weights.emplace_back(graph.directed ? graph.edges[e].u : 0, graph.weights[e]);
    std::ranges::sort(weights);
    return std::pair(weights, degrees(graph));
  };
  for (const Graph& graph : {arcs, skeleton(arcs)}) {
    const Graph shuffled = randomize(graph, {}, Workers(1));
    CHECK_NOTHROW(check_graph(shuffled));
    CHECK(shuffled.edges != graph.edges);
    CHECK(kept(shuffled) == kept(graph));
  }
}

TEST_SUITE("backend") {
  TEST_CASE("searches along arcs equal plain ones") {
    const std::vector<paths::Digraph> graphs = shapes(simulated() ? 170 : 1500);
    const auto sums = paths::reach(backend(), graphs, {});
    for (std::size_t g = 0; g < graphs.size(); ++g) CHECK(sums[g] == slow_sums(graphs[g]));
  }

  TEST_CASE("every back end and number of threads gives the same bits") {
    Draws draws({4});
    const Backend one{Workers(1)};
    for (const Node nodes : {2, 9, 75}) {
      const Graph arcs = random_digraph(draws, nodes, Count{7} * nodes);
      const Graph weighted = with_lengths(arcs, draws);
      const Job job{&arcs, random_sequence(draws, arcs), {7}};
      for (const Request& request :
           {Request{.per_node = true}, Request{.distances = true, .sources = 5}})
        CHECK(count(backend(), {&job, 1}, request) == count(one, {&job, 1}, request));
      for (const Graph& graph : {arcs, weighted, skeleton(weighted)}) {
        CHECK(triangles(backend(), graph) == triangles(one, graph));
        for (const bool links : {false, true}) {
          CHECK(betweenness(backend(), graph, {links}) == betweenness(one, graph, {links}));
          CHECK(efficiency_drops(backend(), graph, links) == efficiency_drops(one, graph, links));
        }
        if (!graph.weighted()) continue;
        const Sequence sequence = random_sequence(draws, graph);
        for (const WeightedRequest& request :
             {WeightedRequest{.local = nodes < 20, .per_node = true, .clustering = true},
              WeightedRequest{.local = false, .sources = 5}})
          CHECK(weighted_efficiency(backend(), graph, sequence, request) ==
                weighted_efficiency(one, graph, sequence, request));
      }
    }
  }

  TEST_CASE("the shares of a directed count add up") {
    Draws draws({6});
    const Graph graph = random_digraph(draws, 700, 900);
    const Job job{&graph};
    const auto closeness = [&](Share share) {
      return count(backend(), {&job, 1}, {.distances = true, .share = share})[0][0]
          .arcs.exact.closeness;
    };
    CHECK(closeness({0, 2}) + closeness({1, 2}) == closeness({}));
  }
}

TEST_SUITE("gpu") {
  TEST_CASE("searches along arcs carry on in the next launch") {
    if constexpr (gpu::kBuilt) {
      const Backend card = backend();
      const paths::Digraph graph = shapes(160).front();
      CHECK(gpu::reach(card.gpu.value_or(0), card.workers, std::array{&graph}, 1e-9).front() ==
            slow_sums(graph));

      std::vector<paths::TreeSource> sources;
      sources.reserve(40);
      for (Node v = 0; v < 40; ++v) sources.push_back({v, 1});
      const std::vector<char> wanted(40, 1);
      const paths::TreeRows rows(ring(40), {});
      paths::TreeGraph circle = rows.view(paths::TreeSum::losses, true);
      circle.wanted = wanted.data();
      const std::vector<double> zeros(40);
      const paths::TreeCall call{circle, sources, zeros};
      const std::vector<double> on_host = paths::add_trees({}, call);
      CHECK(gpu::add_trees(card.gpu.value_or(0), card.workers, std::array{call, call}, 1e-9) ==
            std::vector{on_host, on_host});
      CHECK(on_host[0] > 0);
    }
  }
}

}  // namespace
}  // namespace netfray::test
