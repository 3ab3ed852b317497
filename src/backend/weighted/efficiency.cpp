#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "backend/weighted/subgraphs.hpp"
#include "core/refuse.hpp"
#include "netfray/weighted.hpp"

namespace netfray {
namespace weighted {
namespace {

// A power of two that brings the weights to either side of 1. It changes no digit of a result, and
// leaves room to add up 2^31 lengths, or their inverses, without overflow.
class Unit {
 public:
  explicit Unit(const Graph& graph) : strengths_(graph.weight_kind == WeightKind::strength) {
    if (graph.weights.empty()) return;
    const auto [least, most] = std::ranges::minmax(graph.weights);
    if (std::log10(most) - std::log10(least) > kMaxDecades) {
      refuse(
          "the weights run from {} to {}, over more than {} powers of ten; drop the extreme edges",
          least, most, kMaxDecades);
    }
    exponent_ = (std::ilogb(least) + std::ilogb(most)) / 6 * 3;  // whole after a cube root too
  }

  double length(double weight) const {
    const double scaled = std::ldexp(weight, -exponent_);
    return strengths_ ? 1 / scaled : scaled;
  }

  double restore(double efficiency) const {
    const double value = std::ldexp(efficiency, strengths_ ? exponent_ : -exponent_);
    if (std::isfinite(value)) return value;
    throw InputError(
        "a weighted efficiency is above 1e308, too large to hold; give the weights in other units");
  }

 private:
  static constexpr int kMaxDecades = 570;
  bool strengths_;
  int exponent_ = 0;
};

// By node: the mean of 1/d over the other nodes present.
std::vector<double> global_by_node(const Backend& backend, const Arcs& rows, Node present) {
  Parts parts;
  const std::vector<Node> order = append_components(rows, Numbering::toured, parts);
  parts.masses.assign(order.size(), 1);
  const std::vector<double> sums = closeness(backend, parts);
  std::vector<double> values(rows.nodes());
  for (Node i = 0; i < order.size(); ++i) values[order[i]] = sums[i] / (present - 1);
  return values;
}

// A neighbour's mass is 1, or the cube root of the strength that ties it to the centre. The
// modified form's lengths are cube roots already.
double mass(double length, LocalForm form) {
  if (form == LocalForm::raw) return 1;
  return form == LocalForm::bct ? 1 / length : inverse_cube_root(length);
}

std::vector<double> local_by_node(const Backend& backend, const Subgraphs& subgraphs, Step step,
                                  LocalForm form) {
  Neighbourhoods around{subgraphs, step};
  const Arcs& rows = around.rows;
  around.masses = rows.lengths;
  for (double& value : around.masses) value = mass(value, form);
  if (form == LocalForm::bct_original) around.decay = Decay::inverse_cube_root;
  const std::vector<double> sums = neighbourhood_closeness(backend, around);
  std::vector<double> values(rows.nodes());
  for (Node v = 0; v < rows.nodes(); ++v) {
    for (Count arc = rows.offsets[v]; arc < rows.offsets[v + 1]; ++arc) {
      values[v] += around.masses[arc] * sums[arc];
    }
    if (const double k = rows.degree(v); k > 1) values[v] /= k * (k - 1);
  }
  return values;
}

class Measurer {
 public:
  Measurer(const Graph& graph, const Sequence& sequence, const WeightedRequest& request,
           const Workers& workers)
      : nodes_(graph.nodes), sequence_(sequence), request_(request), unit_(graph) {
    std::vector<double> lengths = graph.weights;
    for (double& length : lengths) length = unit_.length(length);
    const bool roots = request.local && request.local_form == LocalForm::bct;
    if (request.global || !roots) plain_.emplace(graph, sequence, lengths, workers);
    if (!roots) return;
    for (double& length : lengths) length = 1 / inverse_cube_root(length);
    cube_roots_.emplace(graph, sequence, std::move(lengths), workers);
  }

  WeightedEfficiency measure(const Backend& backend, Step step) const {
    Node present = 0;
    for (Node v = 0; v < nodes_; ++v) present += life_of(sequence_.node_life, v) > step ? 1 : 0;
    WeightedEfficiency result;
    const auto report = [&](std::vector<double> values, double& mean, std::vector<double>& kept) {
      mean = unit_.restore(std::accumulate(values.begin(), values.end(), 0.0) /
                           std::max<Node>(present, 1));
      if (!request_.per_node) return;
      for (double& value : values) value = unit_.restore(value);
      kept = std::move(values);
    };
    if (request_.global) {
      report(global_by_node(backend, plain_->rows(step), present), result.global,
             result.node_global);
    }
    if (request_.local) {
      const Subgraphs& subgraphs = cube_roots_ ? *cube_roots_ : *plain_;
      report(local_by_node(backend, subgraphs, step, request_.local_form), result.local,
             result.node_local);
    }
    return result;
  }

 private:
  Node nodes_;
  const Sequence& sequence_;
  WeightedRequest request_;
  Unit unit_;
  std::optional<Subgraphs> plain_;
  std::optional<Subgraphs> cube_roots_;
};

}  // namespace
}  // namespace weighted

std::vector<WeightedEfficiency> weighted_efficiency(const Backend& backend, const Graph& graph,
                                                    const Sequence& sequence,
                                                    const WeightedRequest& request) {
  if (graph.weights.size() != graph.edges.size() ||
      (graph.weight_kind == WeightKind::none && !graph.edges.empty()))
    throw InputError("weighted efficiency needs a length or a strength for each edge");
  check_graph(graph);
  check_sequence(sequence, graph.nodes, graph.edges.size());
  const weighted::Measurer measurer(graph, sequence, request, backend.workers);
  std::vector<WeightedEfficiency> results(sequence.steps);
  const auto measure = [&](std::size_t step) {
    backend.workers.throw_if_stopped();
    results[step] = measurer.measure(backend, step);
  };
  // Each step holds a copy of the graph, so those of a large one, which fills all threads, queue.
  const bool large = graph.nodes + graph.edges.size() > 200'000;
  (large ? Workers(1) : backend.workers).for_each(sequence.steps, measure);
  return results;
}

double weighted_cpu_seconds(Node nodes, Count edges, const WeightedRequest& request) {
  // Chains cost next to nothing, and of a long row only the short arcs are read.
  const auto per_pair = [](double degree) {
    return 3e-9 * std::clamp(degree - 1.6, 0.3, 7.0) + 2.5e-11 * degree;
  };
  const double n = std::max<Node>(nodes, 1);
  const double degree = 2 * static_cast<double>(edges) / n;
  const double setup = 6e-8 * n * (1 + degree);
  const double global = n * n * per_pair(degree);
  const double local = n * degree * degree * (3e-9 + per_pair(degree * degree / n));
  return setup + (request.global ? global : 0) + (request.local ? local : 0);
}

}  // namespace netfray
