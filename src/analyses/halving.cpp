#include "analyses/halving.hpp"

#include <algorithm>

#include "compute/ties.hpp"

namespace netfray {

Halving::Halving(const Outline& outline)
    : metric_(&find_metric(outline.weighted ? "weighted_global_efficiency_original_n"
                                            : "global_efficiency_original_n")),
      observer_({}, outline, {&metric_->name, 1}) {}

// What is left shrinks, so a probe costs about a third of the intact network.
Cost Halving::cost(const Outline& outline) const { return observer_.cost(outline, 20 / 3.0); }

// A removal shortens no path, so the metric only falls, and bisection finds its one crossing.
std::optional<Count> Halving::removals(const UnitContext& context, const Order& order,
                                       std::map<Count, double> known) const {
  const auto measure = [&](const std::vector<Count>& removed) {
    const std::vector<Observation> seen = observer_.observe(
        context,
        removal_sequence(context.network.graph(), order, removed, context.backend.workers));
    for (std::size_t i = 0; i < removed.size(); ++i)
      known[removed[i]] = *number(metric_->read(seen[i]).value);
  };
  if (!known.contains(0)) measure({0});
  const double half = known[0] / 2 * (1 + kTieTolerance);
  if (half == 0) return {};
  // A GPU takes many probes in the time of one, and its batches wait for their longest search.
  const Count width = !metric_->weighted() && context.backend.gpu_for(Work::distances) ? 64 : 1;
  for (;;) {
    const auto below =
        std::ranges::find_if(known, [&](const auto& point) { return point.second <= half; });
    const Count above = std::prev(below)->first;
    if (below == known.end()) {
      if (above == order.items.size()) return {};
      measure({order.items.size()});
      continue;
    }
    const Count gap = below->first - above;
    if (gap == 1) return below->first;
    std::vector<Count> probes(std::min(width, gap - 1));
    for (Count i = 0; i < probes.size(); ++i)
      probes[i] = above + gap * (i + 1) / (probes.size() + 1);
    measure(probes);
  }
}

}  // namespace netfray
