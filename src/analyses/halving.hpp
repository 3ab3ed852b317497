#pragma once

#include "analyses/observe.hpp"

namespace netfray {

/// Finds when an attack has taken half of the global efficiency, over the original N and by the
/// lengths if there are any.
class Halving {
 public:
  explicit Halving(const Outline& outline);

  const Metric& metric() const { return *metric_; }

  /// Of the search, beside a curve that gives some of its points.
  Cost cost(const Outline& outline) const;

  /// The fewest removals that leave at most half; empty if none do, or there was none to lose.
  /// `known` has exact values of the metric, by removals.
  std::optional<Count> removals(const UnitContext& context, const Order& order,
                                std::map<Count, double> known) const;

 private:
  const Metric* metric_;
  Observer observer_;
};

}  // namespace netfray
