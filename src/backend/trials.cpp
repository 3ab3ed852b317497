#include "backend/trials.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "backend/betweenness.hpp"
#include "backend/paths/gains.hpp"
#include "backend/paths/trees.hpp"
#include "core/random.hpp"
#include "kernels/gpu.hpp"
#include "netfray/error.hpp"
#include "netfray/weighted.hpp"

namespace netfray {
namespace {

constexpr Node kTinyNodes = 70;  // the first step is searched in shared memory, the second by words

// The whole graph, and then the later half of its nodes.
Job two_steps(const GraphHandle& graph) {
  Job job{graph, {.steps = 2, .node_life = std::vector<Step>(graph.nodes(), 2)}};
  std::fill_n(job.sequence.node_life.begin(), graph.nodes() / 2, 1);
  return job;
}

// The search of large components, which these limits make a tiny one take.
auto counts_by_sweeps(const Backend& backend) {
  const Graph graph = trial_graph(kTinyNodes, backend.workers);
  const Job job{&graph};
  const Request request{.components = true, .distances = true};
  if constexpr (gpu::kBuilt) {
    if (backend.gpu) {
      return gpu::count(*backend.gpu, backend.workers, {&job, 1}, request,
                        {.shared_bytes = 0, .hub_degree = 16, .landmark_nodes = 64});
    }
  }
  return count(backend, {&job, 1}, request);
}

auto exact_and_sampled_counts(const Backend& backend) {
  const Job job = two_steps(GraphHandle(trial_graph(kTinyNodes, backend.workers)));
  return std::pair(count(backend, {&job, 1}, {.per_node = true}),
                   count(backend, {&job, 1}, {.distances = true, .sources = 4}));
}

auto weighted_efficiencies(const Backend& backend) {
  return weighted_efficiency(backend, with_trial_lengths(trial_graph(20, backend.workers)), {},
                             {.clustering = true});
}

Graph trial_digraph(const Backend& backend) {
  Graph graph = trial_graph(12, backend.workers);
  for (Count e = 0; e < graph.edges.size(); e += 2) std::swap(graph.edges[e].u, graph.edges[e].v);
  return make_digraph(graph.nodes, graph.edges);
}

auto along_arcs(const Backend& backend) {
  const Graph graph = with_trial_lengths(trial_digraph(backend));
  const Job job{&graph};
  return std::tuple(count(backend, {&job, 1}, {.distances = true}), betweenness(backend, graph),
                    paths::tree_losses(backend, graph, false, std::array<Count, 2>{0, 1}, 1));
}

auto for_trips_and_new_links(const Backend& backend) {
  Graph graph = trial_digraph(backend);
  const std::array<Node, 2> tails{0, 5};
  const auto by_table =
      paths::AllHopGains(backend, graph).from(std::array{std::span<const Node>(tails)});
  graph.demand = {{{0, 7, 2}, {0, 9, 1}, {3, 0, 0.5}}, {0, 3}};
  const std::array<Position, 3> places{{{1, 0, 0}, {0, 1, 0}, {0.6, 0, 0.8}}};
  return std::tuple(by_table, follow_trips(backend, graph),
                    paths::link_gains(backend, graph, std::array{NewLink{{0, 7}}}),
                    straight_closeness(backend, paths::Sites{places, true}));
}

// Small graphs are searched, so this one is eliminated here.
auto along_shortcuts(const Backend& backend) {
  const Adjacency rows = adjacency(trial_graph(12, backend.workers));
  const paths::Hierarchy hierarchy(paths::eliminate(rows, paths::kNoWay, backend.workers).value(),
                                   rows, {}, false, backend.workers);
  const auto batches = paths::batches_of(hierarchy.forest().starts, paths::kSweptSources);
  const std::vector<char> in_giant(rows.nodes(), 1);
  const std::vector<double> weights(rows.nodes(), 1);
  return std::pair(reach(backend, paths::SweptReach{hierarchy.view(), in_giant, true, batches}),
                   sum_pairs(backend, {hierarchy.view(), weights}, batches));
}

// What is asked of a graph that stays where it was drawn, and last its edges.
auto drawn_graphs(const Backend& backend) {
  const HiddenSpace space = trial_space(32);
  const GraphHandle drawn = trial_links<s1::LinearSetup>(backend, space);
  std::vector<Count> order(drawn.nodes());
  std::iota(order.begin(), order.end(), 0);
  const Job forest = two_steps(same_components(backend, drawn, order));
  const StepCounts half = count({backend.workers}, {&forest, 1}, {.components = true})[0][1];
  return std::tuple{half.components, degrees(backend, drawn),
                    links_by_length(backend, drawn, space.angle, std::array{0.0, 2.0, 8.0}),
                    drawn.host(backend), trial_links<s1::PairSetup>(backend, space).take(backend)};
}

auto on_a_circle(const Backend& backend) {
  const Adjacency rows = adjacency(trial_graph(12, backend.workers));
  std::vector<circle::Spot> spots;
  std::vector<circle::DiscPoint> points;
  for (Node v = 0; v < rows.nodes(); ++v) {
    spots.push_back({v + 0.5, 4.0 / rows.degree(v)});
    points.push_back({2, 0.25, 1.875, portable::sin_pi(v / 12.0), portable::cos_pi(v / 12.0)});
  }
  circle::FieldMaker maker(rows, 2);
  const circle::Field field = maker.field(spots);
  const std::array<Node, 2> some{3, 8};
  return std::tuple(best_places(backend, field, some, {}), expectations(backend, field, 0.1),
                    route(backend, circle::RouteCall{&rows, points, some}));
}

}  // namespace

Graph trial_graph(Node nodes, const Workers& workers) {
  Draws draws(Stream{});
  std::vector<Edge> edges;
  for (Node v = 0; v < nodes; ++v) {
    const auto anyone = static_cast<Node>(draws.below(nodes));
    const auto likely_a_hub = static_cast<Node>(draws.below(draws.below(anyone + 1) + 1));
    for (const Node u : {(v + 1) % nodes, (v + 2) % nodes, anyone, likely_a_hub})
      edges.push_back({v, u});
  }
  return make_graph(nodes, std::move(edges), workers);
}

Graph with_trial_lengths(Graph graph) {
  Draws draws(Stream{});
  graph.weight_kind = WeightKind::length;
  graph.weights.resize(graph.edges.size());
  for (double& length : graph.weights) length = 0.1 + draws.unit();
  return graph;
}

HiddenSpace trial_space(Node nodes) {
  Draws draws(Stream{});
  HiddenSpace space{.kappa0 = 4, .connection = {.exponent = 2, .mu = 1.0 / 16}};
  for (Node v = 0; v < nodes; ++v) {
    space.kappa.push_back(space.kappa0 / std::max(0.1, draws.unit()));
    space.angle.push_back(~Count{0} / nodes * v);
  }
  return space;
}

void check_against_cpu(int device) {
  const Backend cpu{Workers(1)};
  const Backend card{.workers = cpu.workers, .gpu = device, .lease = lease_gpu(device)};
  const auto require = [](bool same, const std::string& family) {
    if (!same) throw GpuFault("its " + family + " on a small graph differ from the CPU's");
  };
  require(exact_and_sampled_counts(card) == exact_and_sampled_counts(cpu), "counts");
  require(counts_by_sweeps(card) == counts_by_sweeps(cpu), "swept distances");
  require(betweenness_matches_cpu(device, cpu.workers), "betweenness scores");
  require(weighted_efficiencies(card) == weighted_efficiencies(cpu), "weighted distances");
  require(along_arcs(card) == along_arcs(cpu), "paths along arcs");
  require(for_trips_and_new_links(card) == for_trips_and_new_links(cpu), "trips and new links");
  require(along_shortcuts(card) == along_shortcuts(cpu), "paths along shortcuts");
  require(drawn_graphs(card) == drawn_graphs(cpu), "S1 links");
  require(on_a_circle(card) == on_a_circle(cpu), "likelihoods and routes");
}

}  // namespace netfray
