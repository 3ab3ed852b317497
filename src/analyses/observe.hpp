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

/// count(), in parts if it is long or a team shares it.
std::vector<StepCounts> count_steps(const UnitContext& context, const Sequence& sequence,
                                    Request request);

class Observer {
 public:
  /// `usual` are the unweighted metrics to take if the values name none. `also` is counted whatever
  /// they are. Throws InputError.
  Observer(const Values& values, const Outline& outline, std::span<const std::string_view> usual,
           Request also = {});

  bool sampled() const { return request_.sources != 0; }
  bool exact_distances() const { return request_.distances && !sampled(); }
  bool counts_triangles() const { return request_.triangles; }

  Cost cost(const Outline& outline, double steps) const;

  std::vector<Observation> observe(const UnitContext& context, const Sequence& sequence) const;

  /// Adds nodes, edges and the metrics to a header, or to a row.
  std::vector<std::string> columns(std::vector<std::string> first) const;
  Table::Row row(Table::Row first, const Observation& seen) const;

 private:
  bool precise_enough(const StepCounts& counts) const;
  void refine(const UnitContext& context, const Sequence& sequence,
              std::vector<StepCounts>& counts) const;

  std::vector<const Metric*> metrics_;
  Request request_;
  WeightedRequest weighted_{.global = false, .local = false};
  double error_ = 0;
};

/// The fewest removals that leave at most half of the intact global efficiency; empty if none do,
/// or there was none to lose. `closeness` has the exact sums of 1/d already known, by removals.
std::optional<Count> removals_to_half_efficiency(const UnitContext& context, const Order& order,
                                                 std::map<Count, double> closeness);

}  // namespace netfray
