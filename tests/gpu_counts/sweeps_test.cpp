// How the GPU's searches share launches and cut them short. No result may depend on either.

#include "counts/shapes.hpp"
#include "kernels/gpu.hpp"
#include "support/harness.hpp"

namespace netfray::test {
namespace {

const Request all_pairs{.components = true, .distances = true};
const Request by_node{.degrees = true,
                      .triangles = true,
                      .neighbourhoods = true,
                      .components = true,
                      .distances = true,
                      .per_node = true};

Request from_sources(Node sources) {
  return {.components = true, .distances = true, .sources = sources};
}

// Every component that is not tiny is swept, and has its sources ordered.
gpu::Limits swept(double pulled_arcs = gpu::Limits{}.pulled_arcs) {
  return {.shared_bytes = 0, .hub_degree = 60, .landmark_nodes = 64, .pulled_arcs = pulled_arcs};
}

StepCounts searched(const Graph& graph, const Request& request, const gpu::Limits& limits) {
  const Backend chosen = backend();
  const std::vector<Job> jobs{{.graph = &graph}};
  if constexpr (gpu::kBuilt) {
    if (chosen.gpu) return gpu::count(*chosen.gpu, chosen.workers, jobs, request, limits)[0][0];
  }
  return {};
}

StepCounts expected_of(const Graph& graph, const Request& request) {
  const std::vector<Job> jobs{{.graph = &graph}};
  return count(Backend{}, jobs, request)[0][0];
}

void check_search(const Graph& graph, const Request& request, const gpu::Limits& limits) {
  CHECK(searched(graph, request, limits) == expected_of(graph, request));
}

// Components of different depths, with hubs, wide nodes and leaves.
Graph mixed_components(Draws& draws) {
  return shuffled(side_by_side({ring(90), with_hub(clustered(300, draws)), grid(5, 30), star(70),
                                random_graph(70, 1500, draws), random_tree(150, draws)}),
                  draws);
}

// The calls to Request::progress: one for each sweep, and one at the end.
int reports_of(const Graph& graph, const gpu::Limits& limits) {
  int reports = 0;
  Request request = all_pairs;
  request.progress = [&](double /*done*/) { ++reports; };
  CHECK(searched(graph, request, limits) == expected_of(graph, all_pairs));
  return reports;
}

// One connected graph, with lengths that differ from arc to arc.
paths::Parts with_lengths(const Graph& graph) {
  const Adjacency rows = adjacency(graph);
  paths::Parts parts{.starts = {0, graph.nodes}, .masses = std::vector(graph.nodes, 1.0)};
  parts.rows.offsets = rows.offsets;
  for (Node v = 0; v < graph.nodes; ++v) {
    std::vector<std::pair<double, Node>> arcs;
    for (const Node u : rows.neighbours(v)) arcs.emplace_back(1 + (u * v + u + v) % 97 / 7.0, u);
    std::ranges::sort(arcs);
    for (const auto& [length, u] : arcs) {
      parts.rows.lengths.push_back(length);
      parts.rows.targets.push_back(u);
    }
  }
  return parts;
}

}  // namespace

TEST_SUITE("gpu") {
  TEST_CASE("many components in one sweep, with levels pulled, pushed, or both") {
    Draws draws({21});
    const Graph graph = mixed_components(draws);
    for (const double pulled_arcs : {0.0, 0.125, 1.0}) {
      CAPTURE(pulled_arcs);
      for (const Request& request : {all_pairs, from_sources(2), from_sources(66)})
        check_search(graph, request, swept(pulled_arcs));
    }
    check_search(graph, by_node, swept());
  }

  TEST_CASE("components of several batches share a sweep") {
    Draws draws({22});
    const Graph graph =
        side_by_side({with_hub(ring(2100)), ring(80), random_graph(1100, 4000, draws)});
    for (const double pulled_arcs : {0.125, 1.0})
      check_search(graph, all_pairs, swept(pulled_arcs));
  }

  TEST_CASE("a sweep of more components than a warp has lanes") {
    std::vector<Graph> wheels(simulated() ? 40 : 300);
    for (Node i = 0; i < wheels.size(); ++i) wheels[i] = with_hub(ring(70 + i));
    check_search(side_by_side(wheels), all_pairs, swept());
    check_search(side_by_side(wheels), from_sources(3), swept(1));
  }

  TEST_CASE("sweeps are cut by their rows and by their time") {
    const Graph graph = side_by_side({ring(100, 9), ring(100, 8), ring(100, 7)});
    gpu::Limits limits = swept();
    const int together = reports_of(graph, limits);
    limits.sweep_rows = 350;
    CHECK(reports_of(graph, limits) == together + 1);
    limits = swept();
    limits.launch_seconds = 1e-9;
    CHECK(reports_of(graph, limits) == together + 2);
  }

  TEST_CASE("shares of many components add up, whichever of them are swept together") {
    Draws draws({23});
    const Graph graph =
        side_by_side({random_graph(1200, 4000, draws), ring(1100, 40), grid(4, 30)});
    const StepCounts whole = expected_of(graph, all_pairs);
    std::vector<Count> giant(whole.giant_pairs.size());
    std::vector<Count> others(whole.other_pairs.size());
    for (const unsigned part : {0, 1}) {
      gpu::Limits limits = swept();
      if (part == 1) limits.sweep_rows = 1;
      Request request = all_pairs;
      request.share = {part, 2};
      const StepCounts own = searched(graph, request, limits);
      CHECK(own.giant_pairs != whole.giant_pairs);
      for (std::size_t d = 0; d < own.giant_pairs.size(); ++d) giant.at(d) += own.giant_pairs[d];
      for (std::size_t d = 0; d < own.other_pairs.size(); ++d) others.at(d) += own.other_pairs[d];
    }
    CHECK(giant == whole.giant_pairs);
    CHECK(others == whole.other_pairs);
  }

  TEST_CASE("batches in shared memory carry on in the next launch") {
    // A launch has the time for one ring's batch on each multiprocessor, at the most.
    const Graph graph = side_by_side(std::vector(simulated() ? 60 : 6000, ring(70)));
    const gpu::Limits limits{.launch_seconds = 1.2e-5};
    CHECK(reports_of(graph, limits) == 1);
    check_search(graph, from_sources(5), limits);
  }

  TEST_CASE("a component that could keep a block too long is swept") {
    CHECK(reports_of(ring(70), {}) == 1);
    CHECK(reports_of(ring(70), {.launch_seconds = 1e-6}) == 2);
  }

  TEST_CASE("a weighted search carries on in the next launch") {
    Draws draws({24});
    const Backend chosen = backend();
    // By the queue, and by sweeps.
    for (const Graph& graph : {shuffled(grid(5, 14), draws), clique(40), ring(70, 4)}) {
      const paths::Parts parts = with_lengths(graph);
      if constexpr (gpu::kBuilt) {
        CHECK(gpu::reach(chosen.gpu.value_or(0), chosen.workers, std::array{&parts, &parts},
                         1e-9) == std::vector(2, paths::reach(Backend{}, parts)));
      }
    }
  }
}

}  // namespace netfray::test
