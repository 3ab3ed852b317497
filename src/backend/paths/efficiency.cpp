#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "backend/batching.hpp"
#include "backend/paths/length_unit.hpp"
#include "backend/paths/neighbourhoods.hpp"
#include "backend/paths/reach.hpp"
#include "compute/rounds.hpp"
#include "compute/strata.hpp"
#include "netfray/weighted.hpp"

namespace netfray {
namespace paths {
namespace {

double missed(const Stratum& stratum) {
  return StratifiedSum::missed(stratum.nodes, stratum.sources.size());
}

// Distances are known only within the giant.
TypicalSource typical_source(const Stratum& stratum, std::span<const Reach> sums) {
  const auto drawn = static_cast<double>(stratum.sources.size());
  TypicalSource mean;
  for (const Node v : stratum.sources) {
    mean.closeness += sums[v].closeness / (stratum.nodes - 1) / drawn;
    mean.distance += sums[v].distances / (stratum.nodes - 1) / drawn;
    mean.eccentricity += sums[v].farthest / drawn;
  }
  return mean;
}

// What very short arcs add to the closeness of so many nodes: each to its own end, or those of one
// node to all its neighbours.
double short_arcs_excess(const Arcs& rows, double nodes) {
  std::vector<double> strengths(rows.nodes());
  double around_one = 0;
  for (Node v = 0; v < rows.nodes(); ++v) {
    for (Count arc = rows.offsets[v]; arc < rows.offsets[v + 1]; ++arc) {
      strengths[v] += 1 / rows.lengths[arc];
      const double closer = static_cast<double>(arc - rows.offsets[v]) + 1;
      around_one = std::max(around_one, std::min(closer, nodes) * closer / rows.lengths[arc]);
    }
  }
  const auto end = strengths.begin() + static_cast<long>(std::ceil(nodes));
  std::ranges::nth_element(strengths, end, std::greater());
  std::sort(strengths.begin(), end);
  return std::max(around_one,
                  std::accumulate(strengths.begin(), end, 0.0) * nodes / std::ceil(nodes));
}

// For StratifiedSum. Each stratum gets its share of what the short arcs may add.
auto extreme_closeness(const Arcs& rows, const Shape& shape, std::span<const Reach> sums,
                       bool directed, double unit) {
  double all_missed = 0;
  for (const Stratum& stratum : shape.samples) all_missed += missed(stratum);
  const double by_arcs = all_missed == 0 ? 0 : short_arcs_excess(rows, all_missed) / all_missed;
  // Outside a directed graph's giant, any node may be the one that leads to all others.
  const double leading = !directed || all_missed == 0
                             ? 0
                             : shape.weak_giant_nodes * static_cast<double>(rows.lengths.size()) /
                                   2 /
                                   std::accumulate(rows.lengths.begin(), rows.lengths.end(), 0.0);
  return [=, giant = shape.giant_first_node](const Stratum& stratum) {
    const double range =
        directed && stratum.first_node != giant
            ? leading
            : (stratum.nodes - 1) * typical_source(stratum, sums).closeness_range();
    return StratifiedSum::Extremes{range * unit, missed(stratum) * by_arcs * unit};
  };
}

// Of term(v), over the sources and the nodes that they stand for.
template <class Term, class Extremes>
Estimate sum_over(const Shape& shape, const Term& term, const Extremes& extremes) {
  double exact = 0;
  for (const Node v : shape.exact) exact += term(v);
  StratifiedSum sum(exact);
  for (const Stratum& stratum : shape.samples) {
    std::vector<double> drawn(stratum.sources.size());
    std::ranges::transform(stratum.sources, drawn.begin(), term);
    sum.add(stratum.nodes, drawn, extremes(stratum));
  }
  return sum.estimate();
}

// A neighbour's mass is 1, or the cube root of the strength that ties it to the centre. The
// modified form's lengths are cube roots already.
double mass(double length, LocalForm form) {
  if (form == LocalForm::raw) return 1;
  return form == LocalForm::bct ? 1 / length : inverse_cube_root(length);
}

// In the toolbox's forms, a neighbour with an arc each way counts twice.
std::vector<double> local_by_node(const Backend& backend, const Subgraphs& subgraphs, Step step,
                                  LocalForm form, double seconds, const Journal& journal) {
  const bool directed = subgraphs.graph().directed;
  const bool by_arcs = directed && form != LocalForm::raw;
  const auto mass_of = [form](double length) { return mass(length, form); };
  const Arcs rows = subgraphs.rows(step);
  const Ties ties = directed ? subgraphs.ties(step, mass_of) : Ties();
  const Adjacency& members = directed ? static_cast<const Adjacency&>(ties) : rows;
  std::vector<double> masses = by_arcs ? ties.strengths : std::vector(members.targets.size(), 1.0);
  if (!directed) std::ranges::transform(rows.lengths, masses.begin(), mass_of);

  const std::vector<double> sums = neighbourhood_closeness(
      backend, {subgraphs, step, rows, members, seconds, journal}, masses,
      form == LocalForm::bct_original ? Decay::inverse_cube_root : Decay::inverse);
  std::vector<double> values(rows.nodes());
  for (Node v = 0; v < rows.nodes(); ++v) {
    for (Count place = members.offsets[v]; place < members.offsets[v + 1]; ++place)
      values[v] += masses[place] * sums[place];
    if (const double k = members.degree(v); k > 1)
      values[v] /= by_arcs ? ties.pairs[v] : k * (k - 1);
  }
  return values;
}

// An arc counts as the cube root of its strength over the greatest in the step.
std::vector<NodeTriangles> triangles_by_node(const Backend& backend, const Subgraphs& subgraphs,
                                             Step step) {
  double greatest = 0;
  Ties ties = subgraphs.ties(step, [&](double length) {
    const double root = length == 1 ? 1 : inverse_cube_root(length);
    greatest = std::max(greatest, root);
    return root;
  });
  for (double& strength : ties.strengths) strength /= greatest;
  return triangles_at_nodes(ties, triangles_on_ties(backend, {&ties, 1}).front(),
                            subgraphs.graph().directed);
}

class Measurer {
 public:
  Measurer(const Graph& graph, const Sequence& sequence, const WeightedRequest& request,
           const Workers& workers)
      : graph_(graph),
        request_(request),
        unit_(graph),
        plain_(graph, sequence, unit_.lengths(graph), workers) {
    if (request.per_node) request_.sources = 0;
    if (!request.local || request.local_form != LocalForm::bct) return;
    std::vector<double> lengths = unit_.lengths(graph);
    for (double& length : lengths) length = 1 / inverse_cube_root(length);
    cube_roots_.emplace(graph, sequence, std::move(lengths), workers);
  }

  WeightedEfficiency measure(const Backend& backend, Step step, const Journal& journal) const {
    Node present = 0;
    for (Node v = 0; v < graph_.nodes; ++v) present += plain_.has(v, step) ? 1 : 0;
    const auto mean = [&](const std::vector<double>& values) {
      return std::accumulate(values.begin(), values.end(), 0.0) / std::max<Node>(present, 1);
    };
    WeightedEfficiency result;
    const double split = global_seconds_ / (global_seconds_ + local_seconds_);
    if (request_.global)
      measure_paths(backend, step, std::max<Node>(present, 2), part_of(journal, 0, split), result);
    if (request_.local) {
      std::vector<double> values =
          local_by_node(backend, cube_roots_ ? *cube_roots_ : plain_, step, request_.local_form,
                        local_seconds_, part_of(journal, split, 1));
      result.local = unit_.efficiency(mean(values));
      if (request_.per_node) result.node_local = std::move(values);
      for (double& value : result.node_local) value = unit_.efficiency(value);
    }
    if (request_.clustering) {
      std::vector<double> values(graph_.nodes);
      std::ranges::transform(triangles_by_node(backend, plain_, step), values.begin(),
                             &NodeTriangles::clustering);
      result.clustering = mean(values);
      if (request_.per_node) result.node_clustering = std::move(values);
    }
    return result;
  }

 private:
  void measure_paths(const Backend& backend, Step step, Node present, const Journal& journal,
                     WeightedEfficiency& result) const {
    const Arcs rows = plain_.rows(step);
    const Shape shape(plain_, step, rows, request_.sources, request_.stream, backend.workers);
    const Reaches found = reach_of_sources(
        backend, {rows, shape, graph_.directed, request_.per_node, global_seconds_}, journal);
    const std::vector<Reach>& sums = found.pooled;
    const auto closeness = [&](Node v) { return sums[v].closeness / (present - 1); };
    const Estimate all =
        sum_over(shape, closeness,
                 extreme_closeness(rows, shape, sums, graph_.directed, 1.0 / (present - 1)));
    result.global = unit_.efficiency(all.value / present);
    result.global_margin = unit_.efficiency(all.margin / present);
    for (const Reach& own : found.each)
      result.node_global.push_back(unit_.efficiency(own.closeness / (present - 1)));
    if (shape.giant_nodes > 1) measure_giant(shape, sums, result);
  }

  void measure_giant(const Shape& shape, std::span<const Reach> sums,
                     WeightedEfficiency& result) const {
    const auto [sum, margin] = sum_over(
        shape,
        [&](Node v) {
          return shape.in_giant[v] != 0 ? sums[v].distances / (shape.giant_nodes - 1) : 0;
        },
        [&](const Stratum& stratum) {
          return StratifiedSum::Extremes{stratum.first_node == shape.giant_first_node
                                             ? typical_source(stratum, sums).distance_range()
                                             : 0};
        });
    result.path_length = {unit_.distance(sum / shape.giant_nodes),
                          unit_.distance(margin / shape.giant_nodes)};
    double least = kFar;
    double most = 0;
    for (Node v = 0; v < graph_.nodes; ++v) {
      if (shape.in_giant[v] == 0 || sums[v].farthest == 0) continue;
      least = std::min(least, sums[v].farthest);
      most = std::max(most, sums[v].farthest);
    }
    result.giant_sampled =
        std::ranges::count(shape.samples, shape.giant_first_node, &Stratum::first_node) > 0;
    result.diameter = unit_.distance(most);
    // Without directions, any two nodes can meet by way of any source.
    result.diameter_limit = unit_.distance(!result.giant_sampled ? most
                                           : graph_.directed     ? 0
                                                                 : 2 * least);
  }

  const Graph& graph_;
  WeightedRequest request_;
  LengthUnit unit_;
  Subgraphs plain_;
  std::optional<Subgraphs> cube_roots_;
  Outline outline_ = outline_of(graph_);
  double global_seconds_ = weighted_cpu_seconds(
      outline_, {.global = request_.global, .local = false, .sources = request_.sources});
  double local_seconds_ =
      weighted_cpu_seconds(outline_, {.global = false, .local = request_.local});
};

}  // namespace
}  // namespace paths

std::vector<NodeTriangles> triangles(const Backend& backend, const Graph& graph) {
  check_graph(graph);
  const Sequence whole;
  return paths::triangles_by_node(
      backend,
      paths::Subgraphs(graph, whole, paths::LengthUnit(graph).lengths(graph), backend.workers), 0);
}

std::vector<WeightedEfficiency> weighted_efficiency(const Backend& backend, const Graph& graph,
                                                    const Sequence& sequence,
                                                    const WeightedRequest& request,
                                                    const Journal& journal) {
  if (graph.weights.size() != graph.edges.size() ||
      (graph.weight_kind == WeightKind::none && !graph.edges.empty()))
    throw InputError("weighted efficiency needs a length or a strength for each edge");
  check_graph(graph);
  check_sequence(sequence, graph.nodes, graph.edges.size());
  if (request.sources == 1) throw InputError("a sample needs two sources or more");
  const paths::Measurer measurer(graph, sequence, request, backend.workers);
  std::vector<WeightedEfficiency> results(sequence.steps);
  const auto measure = [&](std::size_t step) {
    backend.workers.throw_if_stopped();
    results[step] = measurer.measure(backend, step, sequence.steps == 1 ? journal : Journal());
  };
  // Each step holds a copy of the graph, so those of a large one, which fills all threads, queue.
  const bool queue = graph.nodes + graph.edges.size() > 200'000;
  (queue ? Workers(1) : one_call_at_a_time(backend)).for_each(sequence.steps, measure);
  return results;
}

}  // namespace netfray
