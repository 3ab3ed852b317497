#include "netfray/counts.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "counts/shapes.hpp"
#include "cpu/cpu.hpp"
#include "support/harness.hpp"
#include "support/reference_counts.hpp"

namespace netfray::test {
namespace {

const Request all_metrics{.neighbourhoods = true, .distances = true};
const Request distances_only{.distances = true};
const Request every_node{.per_node = true};

Node sized(Node real, Node under_simulator) { return simulated() ? under_simulator : real; }

void check_step(const StepCounts& got, const StepCounts& want) {
  CHECK(got.nodes == want.nodes);
  CHECK(got.edges == want.edges);
  CHECK(got.degrees == want.degrees);
  CHECK(got.components == want.components);
  CHECK(got.giant_nodes == want.giant_nodes);
  CHECK(got.giant_first_node == want.giant_first_node);
  CHECK(got.giant_pairs == want.giant_pairs);
  CHECK(got.other_pairs == want.other_pairs);
  CHECK(got.samples == want.samples);
  CHECK(got.per_node == want.per_node);
}

void check_counts(const std::vector<std::vector<StepCounts>>& got, const std::vector<Job>& jobs,
                  const Request& request) {
  REQUIRE(got.size() == jobs.size());
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const std::vector<StepCounts> want = reference_counts(jobs[job], request);
    REQUIRE(got[job].size() == want.size());
    for (std::size_t step = 0; step < want.size(); ++step) {
      INFO("job ", job, " of ", jobs[job].graph.nodes(), " nodes, step ", step);
      check_step(got[job][step], want[step]);
    }
  }
}

void check_jobs(const std::vector<Job>& jobs, const Request& request) {
  check_counts(count(backend(), jobs, request), jobs, request);
}

void check_intact(const std::vector<Graph>& graphs, const Request& request) {
  std::vector<Job> jobs;
  jobs.reserve(graphs.size());
  for (const Graph& graph : graphs) jobs.push_back({.graph = &graph, .sources = {jobs.size()}});
  check_jobs(jobs, request);
}

// In turn the graphs lose nodes, edges, and both.
std::vector<Job> attacks(const std::vector<Graph>& graphs, Step steps, Draws& draws) {
  std::vector<Job> jobs;
  for (const Graph& graph : graphs) {
    Sequence sequence{.steps = steps};
    if (jobs.size() % 3 != 1) sequence.node_life = random_lives(graph.nodes, steps, draws);
    if (jobs.size() % 3 != 0) sequence.edge_life = random_lives(graph.edges.size(), steps, draws);
    jobs.push_back({&graph, sequence, {draws.bits()}});
  }
  return jobs;
}

// Components of many sizes and shapes, their nodes interleaved.
Graph archipelago(Node largest, Draws& draws) {
  return shuffled(side_by_side({clustered(largest, draws), random_tree(largest / 2, draws),
                                random_graph(largest / 2, largest / 4, draws), ring(largest / 3),
                                star(largest / 3), clique(7), path(2)}),
                  draws);
}

void add(std::vector<Count>& total, const std::vector<Count>& part) {
  CHECK((part.empty() || (part.front() == 0 && part.back() != 0)));
  total.resize(std::max(total.size(), part.size()));
  for (std::size_t d = 0; d < part.size(); ++d) total[d] += part[d];
}

void add(ComponentSample& total, const ComponentSample& part) {
  CHECK(part.first_node == total.first_node);
  CHECK(part.nodes == total.nodes);
  REQUIRE(part.sources.size() == total.sources.size());
  for (std::size_t i = 0; i < part.sources.size(); ++i) {
    total.sources[i].closeness += part.sources[i].closeness;
    total.sources[i].distances += part.sources[i].distances;
    total.sources[i].eccentricity += part.sources[i].eccentricity;
  }
}

void add(StepCounts& total, StepCounts part) {
  add(total.giant_pairs, part.giant_pairs);
  add(total.other_pairs, part.other_pairs);
  REQUIRE(part.samples.size() == total.samples.size());
  for (std::size_t i = 0; i < part.samples.size(); ++i) add(total.samples[i], part.samples[i]);
  REQUIRE(part.per_node.size() == total.per_node.size());
  for (std::size_t v = 0; v < part.per_node.size(); ++v)
    part.per_node[v].closeness = total.per_node[v].closeness += part.per_node[v].closeness;
  part.giant_pairs = total.giant_pairs;
  part.other_pairs = total.other_pairs;
  part.samples = total.samples;
  check_step(part, total);  // the rest is the same in each part
}

void check_shares(const std::vector<Job>& jobs, Request request, unsigned parts) {
  request.share = {0, parts};
  auto total = count(backend(), jobs, request);
  for (unsigned part = 1; part < parts; ++part) {
    request.share.part = part;
    const auto counts = count(backend(), jobs, request);
    for (std::size_t job = 0; job < jobs.size(); ++job)
      for (Step step = 0; step < jobs[job].sequence.steps; ++step)
        add(total[job][step], counts[job][step]);
  }
  check_counts(total, jobs, request);
}

// Sets NETFRAY_VECTORS while it lives.
class VectorLimit {
 public:
  explicit VectorLimit(const char* name) {
    if (const char* before = std::getenv(kVariable)) before_ = before;
    setenv(kVariable, name, 1);
  }
  VectorLimit(const VectorLimit&) = delete;
  VectorLimit& operator=(const VectorLimit&) = delete;
  ~VectorLimit() { setenv(kVariable, before_.c_str(), 1); }

 private:
  static constexpr const char* kVariable = "NETFRAY_VECTORS";
  std::string before_;
};

bool has_vectors(const char* name) {
  const VectorLimit limit(name);
  return cpu_vector_name() == name;
}

// Tiny scales bring the methods for huge graphs within reach of the reference.
void check_cpu_paths(const char* vectors) {
  const VectorLimit limit(vectors);
  Draws draws({12});
  const std::vector<Graph> graphs{with_hub(clustered(1100, draws)), archipelago(700, draws),
                                  shuffled(grid(20, 60), draws)};
  const std::vector<Job> jobs = attacks(graphs, 2, draws);
  const Request pairs{.degrees = true,
                      .triangles = true,
                      .neighbourhoods = true,
                      .components = true,
                      .distances = true};
  Request each = pairs;
  each.per_node = true;
  const Request sample{.components = true, .distances = true, .sources = 600};
  for (const Request& request : {pairs, each, sample}) {
    const auto want = cpu::count(Workers(1), jobs, request);
    check_counts(want, jobs, request);
    CHECK(cpu::count(Workers(5), jobs, request) == want);
    for (const Count memory : {0, 1'000'000}) {  // one slot, and a few
      const cpu::Scale scale{.cached_nodes = 0, .span_nodes = 512, .memory = memory};
      CHECK(cpu::count(Workers(5), jobs, request, scale) == want);
    }
  }
}

}  // namespace

TEST_SUITE("backend") {
  TEST_CASE("the paw beside an edge and a lone node has its known counts") {
    const Graph graph = make_graph(7, {{1, 2}, {1, 3}, {2, 3}, {1, 4}, {0, 6}});
    const Job job{.graph = &graph};
    const Wide one = kFixedOne;
    const StepCounts want{.nodes = 7,
                          .edges = 5,
                          .degrees = {{0, 1, 0, 0, 0},
                                      {1, 3, 5, 0, 0},
                                      {2, 2, 10, 2, 4 * one},
                                      {3, 1, 5, 1, 2 * one}},
                          .components = 3,
                          .giant_nodes = 4,
                          .giant_first_node = 1,
                          .giant_pairs = {0, 8, 4},
                          .other_pairs = {0, 2}};
    check_step(reference_counts(job, all_metrics).at(0), want);
    check_step(count(backend(), {&job, 1}, all_metrics).at(0).at(0), want);
  }

  TEST_CASE("no jobs, no steps, no nodes and no edges") {
    check_jobs({}, all_metrics);
    const Graph triangle = clique(3);
    for (const Request& request : {all_metrics, every_node}) {
      check_intact({{}}, request);
      check_intact({{.nodes = 1}, {}, {.nodes = 70}, path(2)}, request);
      check_jobs({{&triangle, {.steps = 0}},
                  {&triangle, {.steps = 2, .node_life = {0, 0, 0}}},
                  {&triangle, {.steps = 2, .edge_life = {0, 0, 0}}},
                  {&triangle, {.steps = 3}}},
                 request);
    }
  }

  TEST_CASE("stars, cliques, paths, rings, trees and grids") {
    Draws draws({1});
    std::vector<Graph> graphs{star(sized(1500, 70)),
                              clique(sized(70, 12)),
                              path(sized(1200, 70)),
                              ring(sized(701, 41)),
                              shuffled(grid(sized(37, 7), sized(41, 11)), draws),
                              shuffled(random_tree(sized(2000, 100), draws), draws),
                              tree(sized(900, 80), [](Node v) { return (v - 1) / 9 * 9; }),
                              tree(sized(900, 80), [](Node v) { return v % 2 * (v > 1); })};
    for (Node n = 3; n <= 5; ++n) graphs.insert(graphs.end(), {star(n), clique(n), path(n)});
    check_intact(graphs, all_metrics);
    check_intact(graphs, every_node);
  }

  TEST_CASE("sizes round word, warp and batch boundaries") {
    Draws draws({2});
    std::vector<Graph> graphs;
    for (Node edge = 32; edge <= sized(1024, 128); edge *= 2)
      for (const Node n : {edge - 1, edge, edge + 1})  // no leaves, so that none is folded away
        graphs.push_back(with_random_edges(ring(n), n / 2, draws));
    check_intact(graphs, distances_only);
    check_intact(graphs, {.distances = true, .sources = sized(512, 64)});
  }

  TEST_CASE("hubs with large clustered neighbourhoods, and dense graphs") {
    Draws draws({3});
    std::vector<Graph> graphs{
        with_hub(archipelago(sized(700, 70), draws)), with_hub(with_hub(path(sized(300, 40)))),
        clustered(sized(2000, 100), draws), random_graph(sized(150, 40), sized(9000, 500), draws),
        ring(sized(300, 50), sized(40, 5))};
    for (Node edge = 32; edge <= sized(256, 64); edge *= 2)
      for (const Node n : {edge - 1, edge, edge + 1})
        graphs.push_back(shuffled(with_hub(with_random_edges(ring(n), n / 4, draws)), draws));
    check_intact(graphs, all_metrics);
  }

  TEST_CASE("of equal components the giant is the one with the smallest node") {
    Draws draws({4});
    std::vector<Graph> graphs;
    for (Node i = 0; i < sized(12, 3); ++i) {
      const Node n = i % 3 == 2 ? 70 : 5;
      graphs.push_back(shuffled(side_by_side({path(n), star(n), ring(n), path(n - 1)}), draws));
    }
    check_intact(graphs, distances_only);
    check_jobs(attacks(graphs, 3, draws), distances_only);
  }

  TEST_CASE("small random graphs under node and edge removal") {
    Draws draws({5});
    std::vector<Graph> graphs;
    for (Node i = 0; i < sized(300, 12); ++i) {
      const Node n = draws.below(sized(100, 40));
      graphs.push_back(random_graph(n, draws.below(4 * n + 1), draws));
    }
    const std::vector<Job> jobs = attacks(graphs, sized(6, 3), draws);
    check_jobs(jobs, all_metrics);
    check_jobs(jobs, every_node);
  }

  TEST_CASE("large graphs under node and edge removal") {
    Draws draws({6});
    const Node n = sized(1500, 90);
    const std::vector<Graph> graphs{with_hub(clustered(n, draws)), archipelago(n, draws),
                                    random_graph(n, 3 * n, draws), ring(sized(200, 30), 12)};
    check_jobs(attacks(graphs, sized(4, 2), draws), all_metrics);
  }

  TEST_CASE("many steps, most of which change nothing") {
    Draws draws({7});
    const std::vector<Graph> graphs(3, clustered(12, draws));
    check_jobs(attacks(graphs, sized(300, 20), draws), all_metrics);
  }

  TEST_CASE("each request gives what it names and nothing else") {
    Draws draws({8});
    const std::vector<Graph> graphs{archipelago(sized(200, 20), draws), clustered(30, draws)};
    const std::vector<Job> jobs = attacks(graphs, 2, draws);
    for (const Request& request : std::vector<Request>{{},
                                                       {.degrees = true},
                                                       {.triangles = true},
                                                       {.neighbourhoods = true},
                                                       {.components = true},
                                                       {.components = true, .sources = 3},
                                                       {.distances = true},
                                                       {.per_node = true},
                                                       {.per_node = true, .sources = 3}})
      check_jobs(jobs, request);
  }

  TEST_CASE("sampled sources") {
    Draws draws({9});
    const std::vector<Graph> graphs{archipelago(sized(1300, 80), draws), path(sized(400, 30)),
                                    star(sized(200, 30))};
    const std::vector<Job> jobs = attacks(graphs, 2, draws);
    for (const Node sources : {1U, 7U, 65U, sized(600, 30)}) {
      CAPTURE(sources);
      check_jobs(jobs, {.distances = true, .sources = sources});
    }
    check_intact(graphs, {.neighbourhoods = true, .distances = true, .sources = 29});
  }

  TEST_CASE("shares add up to the whole") {
    Draws draws({10});
    const std::vector<Graph> graphs{archipelago(sized(1800, 70), draws), clique(4)};
    const std::vector<Job> jobs = attacks(graphs, sized(2, 1), draws);
    check_shares(jobs, all_metrics, 3);
    check_shares(jobs, every_node, 2);
    check_shares(jobs, {.distances = true, .sources = sized(700, 20)}, sized(7, 2));
  }

  TEST_CASE("progress is reported as a fraction") {
    Draws draws({11});
    const std::vector<Graph> graphs{clustered(sized(3000, 80), draws)};
    std::atomic<int> calls = 0;
    std::atomic<int> outside = 0;
    const auto progress = [&](double done) { ++calls, outside += done < 0 || done > 1; };
    count(backend(), attacks(graphs, 2, draws), {.distances = true, .progress = progress});
    CHECK(calls > 0);
    CHECK(outside == 0);
  }

  TEST_CASE("a stopped call throws") {
    const Graph graph = ring(100);
    const Job job{.graph = &graph};
    const Backend stopped = backend();
    stopped.workers.stop();
    CHECK_THROWS_AS(count(stopped, {&job, 1}, all_metrics), Interrupted);
  }
}

TEST_SUITE("cpu") {
  TEST_CASE("portable vectors, on any threads and at any scale") { check_cpu_paths("portable"); }
#ifdef __aarch64__
  TEST_CASE("NEON, on any threads and at any scale") { check_cpu_paths("neon"); }
#endif

  TEST_CASE("AVX2, on any threads and at any scale" * doctest::skip(!has_vectors("avx2"))) {
    check_cpu_paths("avx2");
  }
  TEST_CASE("AVX-512, on any threads and at any scale" * doctest::skip(!has_vectors("avx512"))) {
    check_cpu_paths("avx512");
  }

  TEST_CASE("NETFRAY_VECTORS is a limit, and a wrong name is refused") {
    CHECK(has_vectors("portable"));
    const VectorLimit limit("sse");
    CHECK(contains(refusal(cpu_vector_name), "portable, neon, avx2 or avx512"));
  }

  TEST_CASE("progress adds up to the whole before the last report") {
    Draws draws({13});
    const std::vector<Graph> graphs{with_hub(clustered(1500, draws)), archipelago(700, draws)};
    for (Request request : {all_metrics, Request{.distances = true, .sources = 100}}) {
      std::vector<double> reports;
      request.progress = [&](double done) { reports.push_back(done); };
      count({Workers(1)}, attacks(graphs, 3, draws), request);
      REQUIRE(reports.size() > 5);
      CHECK(std::ranges::is_sorted(reports));
      CHECK(reports.end()[-2] > 0.998);
    }
  }

  TEST_CASE("a stop in mid-call ends it before another batch is done") {
    Draws draws({14});
    const Graph graph = random_graph(8000, 20000, draws);
    const Job job{.graph = &graph};
    for (const Count memory : {0, 1 << 30}) {
      const Workers workers(memory == 0 ? 2 : 1);
      int reports = 0;
      const Request request{.components = true, .distances = true, .progress = [&](double) {
                              ++reports, workers.stop();
                            }};
      CHECK_THROWS_AS(cpu::count(workers, {&job, 1}, request, {.memory = memory}), Interrupted);
      CHECK(reports == 1);
    }
  }
}

}  // namespace netfray::test
