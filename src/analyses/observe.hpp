#pragma once

// Metrics along a sequence of subgraphs: what measure, attack and renormalize have in common.

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "analyses/analysis.hpp"
#include "netfray/metrics.hpp"

namespace netfray {

/// The keys that an Observer reads. It passes over the `other_names` in "metrics".
std::vector<Parameter> metric_parameters(std::string_view metrics_help,
                                         const std::vector<std::string_view>& other_names = {});

/// The columns of text in a table of metrics, after those given.
inline List metric_texts(List own = {}) {
  own.insert(own.end(), {"diameter_is", "weighted_diameter_is", kPathsColumn});
  return own;
}

/// What a curve of removals or repairs follows, where each applies, unless it is told.
inline constexpr std::string_view kCurveMetrics[] = {"global_efficiency",
                                                     "global_efficiency_original_n",
                                                     "local_efficiency",
                                                     "path_length",
                                                     "clustering",
                                                     "giant_nodes",
                                                     "giant_fraction",
                                                     "weighted_global_efficiency",
                                                     "weighted_global_efficiency_original_n",
                                                     "weighted_local_efficiency",
                                                     "demand_efficiency",
                                                     "demand_served",
                                                     "trip_length",
                                                     "greedy_success",
                                                     "greedy_stretch"};

class Observer {
 public:
  /// `usual` are the metrics to take, where they apply, if the values name none. `also` is counted
  /// whatever they are. Throws InputError.
  Observer(const Values& values, const Outline& outline, std::span<const std::string_view> usual,
           Request also = {});

  bool sampled() const { return request_.sources != 0 || weighted_.sources != 0 || targets_ != 0; }
  bool weighs() const { return weighted_.global || weighted_.local || weighted_.clustering; }
  /// Whether a metric of distances can be read off the observations, and is no estimate.
  bool gives_exactly(const Metric& metric) const;
  List notes(bool directed) const;
  /// Says in a table of its metrics which paths they follow, or `by_order` their steps did.
  void add_paths(Table& table, const GraphHandle& graph, bool by_order = false) const;
  // For a Task.
  List revisions() const;
  List idle_keys() const;
  bool counts_triangles() const { return request_.triangles; }

  Cost cost(const Outline& outline, double steps) const;

  std::vector<Observation> observe(const UnitContext& context, const Sequence& sequence) const;

  /// Adds nodes, edges and the metrics to a header, or to a row.
  std::vector<std::string> columns(std::vector<std::string> first) const;
  Table::Row row(Table::Row first, const Observation& seen) const;

 private:
  bool is_estimated(const Metric& metric) const;
  bool precise_enough(const Observation& seen, Basis basis) const;

  std::vector<const Metric*> metrics_;
  Request request_;
  WeightedRequest weighted_{.global = false, .local = false};
  bool trips_ = false;
  bool straight_lines_ = false;
  bool routes_ = false;
  Node targets_ = 0;
  double error_ = 0;
};

}  // namespace netfray
