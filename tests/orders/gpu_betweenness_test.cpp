// With the limits lowered, small graphs have hubs, subgrids of several blocks and many launches.

#include <string>

#include "backend/betweenness.hpp"
#include "compute/ties.hpp"
#include "netfray/error.hpp"
#include "orders/support.hpp"
#include "processes/recalculated.hpp"

namespace netfray::test {
namespace {

const Backend on_cpu{Workers(1)};

Graph with_tails(Graph graph, Node tails, Node length) {
  for (Node tail = 0; tail < tails; ++tail) {
    for (Node i = 0; i < length; ++i)
      graph.edges.push_back({i == 0 ? tail : graph.nodes - 1, graph.nodes}), ++graph.nodes;
  }
  return make_graph(graph.nodes, graph.edges);
}

std::vector<Graph> full_of_ties(Draws& draws) {
  return {shuffled(grid(4, 5), draws),
          shuffled(ring(17, 2), draws),
          shuffled(with_tails(clique(6), 3, 2), draws),
          with_hub(with_tails(ring(9), 4, 2)),
          shuffled(side_by_side({grid(3, 3), ring(6), grid(3, 3), ring(6)}), draws),
          with_random_edges(random_tree(30, draws), 5, draws)};
}

std::optional<std::vector<Wide>> gpu_sums(const Blocks& blocks, bool unbounded) {
  return sweep_blocks_on(backend().gpu, Workers(1), blocks, unbounded, gpu::kTinySweepLimits);
}

std::vector<Count> order_on(const Backend& on, const Graph& graph, const Recalculation& how,
                            const Journal& journal = {}) {
  return by_current_betweenness(GraphHandle::borrow(graph), how, {.seed = graph.edges.size()}, on,
                                journal);
}

// Replays the entries that it has, and adds the rest.
Journal journal_of(std::vector<std::string>& entries) {
  return {.entry = [&entries, next = Count{0}](const Journal::Make& make) mutable {
    if (next == entries.size()) entries.push_back(make());
    return entries[next++];
  }};
}

}  // namespace

TEST_SUITE("gpu") {
  TEST_CASE("the betweenness kernels pass their own check") {
    CHECK(betweenness_matches_cpu(*backend().gpu, Workers(1)));
  }

  TEST_CASE("subgrids and hubs give the CPU's bits") {
    Draws draws({31});
    std::vector<Graph> graphs = full_of_ties(draws);
    graphs.push_back(side_by_side(graphs));
    graphs.push_back(with_hub(clustered(70, draws)));  // a row of several tiles
    for (const Graph& graph : graphs) {
      for (const bool links : {false, true}) {
        for (const Node sources : {0, 3}) {
          CAPTURE(graph.nodes);
          const Blocks blocks = find_blocks(graph, {links, sources, {7}}, Workers(1));
          const auto expected = sweep_blocks_on({}, Workers(1), blocks, false);
          CHECK((gpu_sums(blocks, false) == expected));
          if (sources > 0) CHECK((gpu_sums(blocks, true) == expected));
        }
      }
    }
  }

  TEST_CASE("a sweep that misses pairs is a fault") {
    Blocks blocks = find_blocks(ring(9), {}, Workers(1));
    blocks.rows = adjacency(side_by_side({ring(4), ring(5)}));
    CHECK_THROWS_AS(gpu_sums(blocks, false), GpuFault);
  }

  TEST_CASE("a sweep whose scores do not add up is a fault") {
    Blocks blocks = find_blocks(grid(4, 4), {}, Workers(1));
    // A second link, which only one of its ends knows.
    blocks.rows.targets.push_back(blocks.rows.targets.back());
    ++blocks.rows.offsets.back();
    CHECK_THROWS_AS(gpu_sums(blocks, false), GpuFault);
  }

  TEST_CASE("the leaders of a held graph are within their error of the CPU's scores") {
    Draws draws({32});
    for (const Graph& graph : full_of_ties(draws)) {
      for (const bool links : {false, true}) {
        const gpu::LeaderSearch search =
            hold_for_attack(backend(), GraphHandle::borrow(graph), links, gpu::kTinySweepLimits);
        const Count removed[] = {draws.below(item_count(graph, links))};
        for (const Component& component : components_without(graph, links, removed, Workers(1))) {
          if (component.graph.edges.size() < component.graph.nodes) continue;
          const std::vector<double> scores = betweenness(on_cpu, component.graph, {.links = links});
          const gpu::Leaders leaders = search(component, removed, scores.size()).value();
          std::vector<double> found(scores.size());
          for (Count i = 0; i < found.size(); ++i)
            found[place_of(component, leaders.items[i])] = leaders.scores[i];
          CHECK(leaders.error < kTieTolerance / 10);
          CHECK(mismatches(found, scores, leaders.error) == 0);
        }
      }
    }
  }

  TEST_CASE("a held graph is dismantled in the CPU's order") {
    Draws draws({33});
    for (const Graph& graph : full_of_ties(draws)) {
      for (const bool links : {false, true}) {
        for (const Count batch : {1, 3}) {
          const Recalculation how{.links = links,
                                  .within_giant = draws.below(2) == 0,
                                  .batch = batch,
                                  .sources = draws.below(3) == 0 ? 12U : 0U,
                                  .limits = {.component_links = 4}};
          CAPTURE(graph.nodes);
          CHECK(order_on(backend(), graph, how) == order_on(on_cpu, graph, how));
        }
      }
    }
  }

  TEST_CASE("ties too many or too close to call leave the order the CPU's") {
    // The hubs tie, and have so many neighbours that their errors pass the tolerance.
    Graph fan = star(1500);
    fan.edges.push_back({1, 2});
    fan = make_graph(fan.nodes, fan.edges);
    for (const Graph& graph : {side_by_side({fan, fan, fan}), ring(40)}) {
      const Recalculation how{.limits = {.component_links = 4}};
      CHECK(order_on(backend(), graph, how) == order_on(on_cpu, graph, how));
    }
  }

  TEST_CASE("either back end takes up the other's journal") {
    const Graph graph = side_by_side({grid(4, 4), grid(4, 4)});
    const Recalculation how{.batch = 2, .limits = {.component_links = 4}};
    std::vector<std::string> from_cpu;
    std::vector<std::string> from_gpu;
    const std::vector<Count> expected = order_on(on_cpu, graph, how, journal_of(from_cpu));
    CHECK(order_on(backend(), graph, how, journal_of(from_gpu)) == expected);
    CHECK(from_gpu.front() != from_cpu.front());  // it holds an estimate
    for (const Count kept : {1, 3}) {
      std::vector entries(from_cpu.begin(), from_cpu.begin() + kept);
      CHECK(order_on(backend(), graph, how, journal_of(entries)) == expected);
      entries.assign(from_gpu.begin(), from_gpu.begin() + kept);
      CHECK(order_on(on_cpu, graph, how, journal_of(entries)) == expected);
    }
  }
}

}  // namespace netfray::test
