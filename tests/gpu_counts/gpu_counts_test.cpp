// What only the GPU back end of count() has: its ways of cutting work, its memory and its devices.
// The CPU back end is the reference here; tests/counts checks that against a slow one.

#include <cstdlib>
#include <future>
#include <numeric>

#include "counts/shapes.hpp"
#include "kernels/gpu.hpp"
#include "support/harness.hpp"

namespace netfray::test {
namespace {

using Results = std::vector<std::vector<StepCounts>>;

constexpr Count kSimulatedMemory = Count{8} << 20;

// The simulator reads these at the first CUDA call.
const bool small_simulated_devices =
    setenv("CUDASIM_DEVICES", "2", 1) == 0 && setenv("CUDASIM_MEMORY_MB", "8", 1) == 0;

// With their implied flags, as the back end takes them.
const Request all_metrics{.degrees = true,
                          .triangles = true,
                          .neighbourhoods = true,
                          .components = true,
                          .distances = true};
const Request distances{.components = true, .distances = true};

Request sampled(Node sources) {
  return {.components = true, .distances = true, .sources = sources};
}

Request every_node() {
  Request request = all_metrics;
  request.per_node = true;
  return request;
}

Node sized(Node real, Node under_simulator) { return simulated() ? under_simulator : real; }

Results on_cpu(const std::vector<Job>& jobs, const Request& request) {
  return count(Backend{}, jobs, request);
}

Results on_gpu(const std::vector<Job>& jobs, const Request& request, const gpu::Limits& limits) {
  const Backend chosen = backend();
  if constexpr (gpu::kBuilt) {
    if (chosen.gpu) return gpu::count(*chosen.gpu, chosen.workers, jobs, request, limits);
  }
  return {};
}

void check_same(const std::vector<Job>& jobs, const Request& request, const gpu::Limits& limits) {
  CHECK(on_gpu(jobs, request, limits) == on_cpu(jobs, request));
}

std::vector<Job> intact(const std::vector<Graph>& graphs) {
  std::vector<Job> jobs;
  jobs.reserve(graphs.size());
  for (const Graph& graph : graphs) jobs.push_back({.graph = &graph, .sources = {jobs.size()}});
  return jobs;
}

// Every other job loses nodes and edges.
std::vector<Job> attacked(const std::vector<Graph>& graphs, Step steps, Draws& draws) {
  std::vector<Job> jobs = intact(graphs);
  for (std::size_t j = 0; j < jobs.size(); j += 2) {
    jobs[j].sequence = {steps, random_lives(graphs[j].nodes, steps, draws),
                        random_lives(graphs[j].edges.size(), steps, draws)};
  }
  return jobs;
}

// Limits under which every component that is not tiny is swept, as a large one would be.
constexpr gpu::Limits kSweeping{.shared_bytes = 0, .hub_degree = 60, .landmark_nodes = 64};

}  // namespace

TEST_SUITE("gpu") {
  TEST_CASE("sweeps of hubs, wide nodes, leaves and long thin components") {
    Draws draws({1});
    const std::vector<Graph> graphs{
        with_hub(side_by_side({clustered(sized(3000, 120), draws), random_graph(70, 1500, draws)})),
        shuffled(grid(sized(60, 4), sized(50, 20)), draws), star(80),
        shuffled(random_tree(sized(2500, 130), draws), draws)};
    for (const Request& request : {all_metrics, sampled(40), every_node()})
      check_same(intact(graphs), request, kSweeping);
  }

  TEST_CASE("sweeps of several batches, together and in turn") {
    Draws draws({2});
    const std::vector<Graph> graphs{clustered(sized(40000, 1500), draws)};
    gpu::Limits limits = kSweeping;
    check_same(intact(graphs), distances, limits);
    check_same(intact(graphs), sampled(1025), limits);
    limits.sweep_rows = 1;
    check_same(intact(graphs), distances, limits);
    check_same(intact(graphs), sampled(1025), limits);
  }

  TEST_CASE("shares add up though each part cuts its work differently") {
    Draws draws({3});
    const std::vector<Graph> graphs{clustered(sized(5000, 1500), draws)};
    const std::vector<Job> jobs = intact(graphs);
    std::vector<Count> rest = on_cpu(jobs, distances)[0][0].giant_pairs;
    Request request = distances;
    for (const unsigned part : {0, 1}) {
      gpu::Limits limits = kSweeping;
      if (part == 1) limits = {.landmark_nodes = kSweeping.landmark_nodes};
      request.share = {part, 2};
      const std::vector<Count> pairs = on_gpu(jobs, request, limits)[0][0].giant_pairs;
      CHECK(std::reduce(pairs.begin(), pairs.end()) > 50 * Count{graphs[0].nodes});
      for (std::size_t d = 0; d < pairs.size(); ++d) rest.at(d) -= pairs[d];
    }
    CHECK(rest == std::vector<Count>(rest.size()));
  }

  TEST_CASE("components whose rows fit in shared memory, but not their edges") {
    Draws draws({4});
    const std::vector<Graph> graphs{with_hub(clustered(200, draws)), ring(140, 20)};
    for (const Request& request : {distances, sampled(130)})
      check_same(intact(graphs), request, {.shared_bytes = Count{201} * 32});
  }

  TEST_CASE("jobs, steps and neighbourhoods a few at a time") {
    Draws draws({5});
    const std::vector<Graph> graphs{with_hub(clustered(80, draws)), clique(9), clustered(30, draws),
                                    path(5), clustered(20, draws)};
    const std::vector<Job> jobs = attacked(graphs, 3, draws);
    check_same(jobs, all_metrics, {.chunk_items = 300, .neighbourhood_edges = 100});
    check_same(jobs, sampled(4), {.chunk_items = 1});
  }

  TEST_CASE("several threads on every device at once") {
    Draws draws({6});
    const std::vector<Graph> graphs{clustered(sized(2000, 90), draws)};
    const std::vector<Job> jobs = attacked(graphs, 2, draws);
    const std::vector<Gpu> gpus = find_gpus().gpus;
    CHECK(gpus.size() >= sized(1, 2));
    std::vector<std::future<Results>> calls;
    for (std::size_t i = 0; i < 2 * gpus.size(); ++i) {
      const Backend own{.gpu = gpus[i % gpus.size()].number};
      calls.push_back(
          std::async(std::launch::async, [&, own] { return count(own, jobs, all_metrics); }));
    }
    const Results expected = on_cpu(jobs, all_metrics);
    for (auto& call : calls) CHECK(call.get() == expected);
  }

  TEST_CASE("a device that does not start says why, and spoils no other") {
    const std::vector<Graph> graphs{ring(10)};
    const int absent = 63;
    CHECK(start_gpu(backend().gpu.value_or(0)) == "");
    CHECK(start_gpu(absent) != "");
    check_same(intact(graphs), distances, {});
    CHECK_THROWS(free_gpu_memory(absent));
    check_same(intact(graphs), distances, {});
  }

  TEST_CASE("a stop in mid-search throws, and leaves the device's memory free") {
    Draws draws({7});
    const std::vector<Graph> graphs{with_hub(ring(1100))};
    const Backend stopping = backend();
    Request request = distances;
    std::vector<double> reports;
    request.progress = [&](double done) { reports.push_back(done), stopping.workers.stop(); };
    if constexpr (gpu::kBuilt) {
      const int device = stopping.gpu.value_or(0);
      const Count before = free_gpu_memory(device);
      CHECK_THROWS_AS(gpu::count(device, stopping.workers, intact(graphs), request,
                                 {.sweep_rows = 1, .shared_bytes = 0}),
                      Interrupted);
      if (simulated()) CHECK(free_gpu_memory(device) == before);
    }
    CHECK(reports == std::vector{reports.at(0)});
    CHECK(reports.at(0) < 1);
  }
}

TEST_SUITE("simulator") {
  TEST_CASE("work that is larger than the device is cut to fit") {
    REQUIRE(small_simulated_devices);
    REQUIRE(free_gpu_memory(0) <= kSimulatedMemory);
    Draws draws({8});
    const std::vector<Graph> sparse{random_graph(3000, 900, draws)};
    check_same(attacked(sparse, 100, draws), all_metrics, {});
    const std::vector<Graph> dense{clique(60), clique(50), clique(64)};
    check_same(intact(dense), all_metrics, {});
    const std::vector<Graph> large{star(15000)};  // whose three batches do not fit together
    check_same(intact(large), sampled(2049), {});
  }

  TEST_CASE("count_memory() is enough, and far less is refused") {
    const auto fits = [](const Graph& graph, const Request& request) {
      return count_memory(backend(), graph.nodes, graph.edges.size(), request).device <=
             free_gpu_memory(0);
    };
    for (const Request& request :
         {Request{.degrees = true, .triangles = true, .components = true}, sampled(1)}) {
      Node nodes = 1000;
      while (fits(with_hub(ring(nodes + nodes / 8)), request)) nodes += nodes / 8;
      const std::vector<Graph> largest{with_hub(ring(nodes))};
      check_same(intact(largest), request, {});
      const std::vector<Graph> too_large{with_hub(ring(3 * nodes))};
      CHECK_THROWS_WITH(on_gpu(intact(too_large), request, {}), doctest::Contains("no room"));
    }
  }
}

}  // namespace netfray::test
