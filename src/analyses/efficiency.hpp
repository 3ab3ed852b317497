#pragma once

#include "analyses/observe.hpp"

namespace netfray {

/// Measures ranked_efficiency(), exactly.
class Efficiency {
 public:
  explicit Efficiency(const Outline& outline)
      : metric_(&ranked_efficiency(outline)), observer_({}, outline, {&metric_->name, 1}) {}

  const Metric& metric() const { return *metric_; }
  Cost cost(const Outline& outline, double steps) const { return observer_.cost(outline, steps); }

  std::vector<double> along(const UnitContext& context, const Sequence& sequence) const {
    std::vector<double> values;
    for (const Observation& seen : observer_.observe(context, sequence))
      values.push_back(number(metric_->read(seen).value).value_or(0));
    return values;
  }

  /// Of a single step; by default, of the intact network.
  double of(const UnitContext& context, const Sequence& step = {}) const {
    return along(context, step).front();
  }

 private:
  const Metric* metric_;
  Observer observer_;
};

}  // namespace netfray
