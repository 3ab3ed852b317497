#include "analyses/in_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analyses/scenarios.hpp"
#include "compute/invariants.hpp"
#include "compute/straight_lines.hpp"
#include "core/files.hpp"
#include "geometry/routing.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/error.hpp"

namespace netfray {

// For packed() and unpacked().
template <class Visit>
void visit_fields(ComponentSample& sample, Visit& visit) {
  visit(sample.first_node, sample.nodes, sample.sources);
}

template <class Visit>
void visit_fields(DirectedCounts& arcs, Visit& visit) {
  visit(arcs.links, arcs.weak_giant_nodes, arcs.skeleton, arcs.clustering, arcs.exact,
        arcs.per_node);
}

template <class Visit>
void visit_fields(StepCounts& step, Visit& visit) {
  visit(step.nodes, step.edges, step.degrees, step.components, step.giant_nodes,
        step.giant_first_node, step.giant_pairs, step.other_pairs, step.samples, step.per_node,
        step.directed, step.arcs);
}

template <class Visit>
void visit_fields(WeightedEfficiency& step, Visit& visit) {
  visit(step.global, step.local, step.node_global, step.node_local, step.global_margin,
        step.path_length, step.diameter, step.diameter_limit, step.giant_sampled, step.clustering,
        step.node_clustering);
}

namespace {

// Grids and roads take several times their estimate, and should still save in good time.
constexpr double kThinNetworkMargin = 6;

// One of several runs of consecutive steps.
Sequence stretch(const Sequence& sequence, std::size_t number, std::size_t stretches) {
  const Step first = sequence.steps * number / stretches;
  std::vector<Step> steps(sequence.steps * (number + 1) / stretches - first);
  std::iota(steps.begin(), steps.end(), first);
  return only_steps(sequence, steps);
}

std::string name_of(const Sequence& sequence) {
  return sha256(packed(sequence.node_life) + packed(sequence.edge_life)).substr(0, 16);
}

void add(std::vector<Count>& sum, const std::vector<Count>& part) {
  sum.resize(std::max(sum.size(), part.size()));
  std::ranges::transform(part, sum, sum.begin(), std::plus());
}

void add(SourceSums& sum, const SourceSums& part) {
  sum.closeness += part.closeness;
  sum.distances += part.distances;
  sum.eccentricity = std::max(sum.eccentricity, part.eccentricity);
}

void add_share(StepCounts& sum, const StepCounts& share) {
  add(sum.giant_pairs, share.giant_pairs);
  add(sum.other_pairs, share.other_pairs);
  add(sum.arcs.exact, share.arcs.exact);
  for (std::size_t c = 0; c < sum.samples.size(); ++c) {
    for (std::size_t s = 0; s < sum.samples[c].sources.size(); ++s)
      add(sum.samples[c].sources[s], share.samples[c].sources[s]);
  }
  for (std::size_t v = 0; v < sum.per_node.size(); ++v)
    sum.per_node[v].closeness += share.per_node[v].closeness;
}

// A share of the sources cannot be checked alone, so wrong ones may have been saved.
void verify_summed_shares(std::span<const StepCounts> steps, const Checkpoints& checkpoints) {
  try {
    for (const StepCounts& step : steps) verify_counts(step, {.distances = true}, {});
  } catch (const GpuFault&) {
    if (checkpoints.folder && checkpoints.team.rank == 0)
      std::filesystem::remove_all(*checkpoints.folder);
    throw;
  }
}

}  // namespace

Sequence only_steps(const Sequence& sequence, std::span<const Step> steps) {
  std::vector<Step> new_life(sequence.steps + 1);
  for (const Step step : steps) new_life[step + 1] = 1;
  std::partial_sum(new_life.begin(), new_life.end(), new_life.begin());
  Sequence part{static_cast<Step>(steps.size()), sequence.node_life, sequence.edge_life};
  for (Step& life : part.node_life) life = new_life[life];
  for (Step& life : part.edge_life) life = new_life[life];
  return part;
}

std::vector<StepCounts> count_steps(const UnitContext& context, const Sequence& sequence,
                                    Request request) {
  const GraphHandle& graph = context.network.graph();
  const auto counted = [&](Sequence steps, const Request& asked) {
    const Job job{graph, std::move(steps), context.seed.stream(Purpose::distance_sources)};
    return std::move(count(context.backend, {&job, 1}, asked).front());
  };

  // Steps are cut first. Sources are cut as well where one step is too long, or for a team.
  const Checkpoints& checkpoints = context.checkpoints;
  const double step_seconds = count_cpu_seconds({graph.nodes(), graph.edges()}, request) *
                              (request.sources == 0 ? kThinNetworkMargin : 1);
  const std::size_t stretches =
      std::min<std::size_t>(checkpoints.parts_for(step_seconds * sequence.steps), sequence.steps);
  const std::size_t rounds = checkpoints.parts_for(step_seconds / checkpoints.team.size);
  const Node sources = request.sources != 0 ? request.sources : graph.nodes();
  const auto parts = static_cast<unsigned>(std::min<std::size_t>(rounds, sources / 1024 + 1) *
                                           checkpoints.team.size);
  if (!request.distances || stretches * parts <= 1) {
    request.progress = context.progress;
    return counted(sequence, request);
  }

  std::vector<StepCounts> steps;
  const std::size_t total = stretches * parts;
  const bool on_gpu = context.backend.gpu_for(Work::distances).has_value();
  checkpoints.in_parts(
      fmt::format("counts-{}-{}-{}-{}", on_gpu ? "gpu" : "cpu", name_of(sequence), request.sources,
                  parts),
      total,
      [&](std::size_t i) {
        const auto part = static_cast<unsigned>(i % parts);
        Request share = part == 0 ? request
                                  : Request{.distances = true,
                                            .per_node = request.per_node,
                                            .sources = request.sources};
        share.share = {part, parts};
        share.progress = [&, i](double done) {
          context.progress((static_cast<double>(i) + done) / static_cast<double>(total));
        };
        return packed(counted(stretch(sequence, i / parts, stretches), share));
      },
      [&](std::size_t i, std::string_view bytes) {
        auto part = unpacked<std::vector<StepCounts>>(bytes);
        if (i % parts == 0) {
          std::ranges::move(part, std::back_inserter(steps));
          return;
        }
        for (std::size_t s = 0; s < part.size(); ++s)
          add_share(steps[steps.size() - part.size() + s], part[s]);
      });
  if (on_gpu && parts > 1) verify_summed_shares(steps, checkpoints);
  return steps;
}

std::vector<WeightedEfficiency> weigh_steps(const UnitContext& context, const Sequence& sequence,
                                            WeightedRequest request) {
  request.stream = context.seed.stream(Purpose::distance_sources);
  const Graph& graph = context.host_graph();
  const double seconds = sequence.steps * weighted_cpu_seconds(outline_of(graph), request);
  const std::size_t stretches = std::min<std::size_t>(
      std::max<std::size_t>(context.checkpoints.parts_for(seconds), context.checkpoints.team.size),
      sequence.steps);
  const std::string name =
      fmt::format("weighted-{}-{}-{}", name_of(sequence), request.local, request.sources);
  // A stretch of one step saves as it goes.
  const auto weigh = [&](std::size_t i) {
    const Journal journal =
        context.routed_journal(fmt::format("{}-{}-of-{}", name, i, stretches), [&](double done) {
          context.progress((static_cast<double>(i) + done) / static_cast<double>(stretches));
        });
    return weighted_efficiency(context.backend, graph,
                               stretches > 1 ? stretch(sequence, i, stretches) : sequence, request,
                               journal);
  };
  if (stretches <= 1) return weigh(0);

  std::vector<WeightedEfficiency> steps;
  context.checkpoints.in_parts(
      name, stretches, [&](std::size_t i) { return packed(weigh(i)); },
      [&](std::size_t, std::string_view bytes) {
        std::ranges::move(unpacked<std::vector<WeightedEfficiency>>(bytes),
                          std::back_inserter(steps));
      });
  return steps;
}

std::vector<TripTotals> trip_steps(const UnitContext& context, const Sequence& sequence) {
  const Graph& graph = context.host_graph();
  const auto follow = [&](Count step, const UnitContext& own) {
    return follow_trips(own.backend, graph_at(graph, sequence, step),
                        own.routed_journal("trips-" + name_of(sequence)));
  };
  if (sequence.steps == 1) return {follow(0, context)};
  return Scenarios{"trips-" + name_of(sequence), sequence.steps,
                   betweenness_cpu_seconds(outline_of(graph))}
      .all(context, follow);
}

std::vector<RouteTotals> route_steps(const UnitContext& context, const Sequence& sequence,
                                     Node targets) {
  const Graph& graph = context.host_graph();
  const std::string name = fmt::format("routes-{}-{}", name_of(sequence), targets);
  const auto follow = [&](Count step, const UnitContext& own) {
    return circle::greedy_routes(
        own.backend, graph_at(graph, sequence, step), *own.network.hidden(), targets,
        own.seed.stream(Purpose::distance_sources), own.checkpoints.journal(name, own.progress));
  };
  if (sequence.steps == 1) return {follow(0, context)};
  return Scenarios{name, sequence.steps,
                   circle::routing_seconds(graph.nodes, graph.edges.size(), targets)}
      .all(context, follow);
}

// With the longest-lived first, each step's nodes are the first few, and one pass serves all.
std::vector<double> straight_steps(const UnitContext& context, const Sequence& sequence) {
  const Network& network = context.network.about();
  const NodePositions positions(network, "efficiency_ratio");
  positions.require_linked(network, "efficiency_ratio");
  const auto life = [&](Node v) {
    return sequence.node_life.empty() ? sequence.steps : sequence.node_life[v];
  };
  std::vector<Node> nodes;
  for (Node v = 0; v < positions.nodes(); ++v) {
    if (positions.has(v) && life(v) > 0) nodes.push_back(v);
  }
  std::ranges::stable_sort(nodes, std::greater(), life);
  std::vector<Position> sites(nodes.size());
  std::ranges::transform(nodes, sites.begin(), [&](Node v) { return positions[v]; });
  const std::vector<double> each =
      straight_closeness(context.backend, paths::Sites{sites, positions.on_globe()});
  std::vector<double> sums(sequence.steps);
  for (Count i = 0; i < nodes.size(); ++i) sums[life(nodes[i]) - 1] += 2 * each[i];
  std::partial_sum(sums.rbegin(), sums.rend(), sums.rbegin());
  return sums;
}

}  // namespace netfray
