// Efficiency is a mean over the nodes that are left, so it may rise again and bisection could miss
// the first crossing. But the sum of 1/d only falls, which bounds it over a whole stretch.

#include "analyses/observe.hpp"

namespace netfray {

std::optional<Count> removals_to_half_efficiency(const UnitContext& context, const Order& order,
                                                 std::map<Count, double> closeness) {
  const GraphHandle& graph = context.network.graph();
  const auto measure = [&](const std::vector<Count>& removed) {
    const std::vector<StepCounts> steps =
        count_steps(context, removal_sequence(graph, order, removed, context.backend.workers),
                    {.distances = true});
    for (std::size_t i = 0; i < removed.size(); ++i)
      closeness[removed[i]] = total_closeness(steps[i]).value;
  };
  const auto efficiency = [&](double sum, Count removed) {
    const double pairs = ordered_pairs(graph.nodes() - (order.links ? 0 : removed));
    return pairs == 0 ? 0 : sum / pairs;
  };
  if (!closeness.contains(0)) measure({0});
  const double half = efficiency(closeness[0], 0) / 2;
  if (half == 0) return {};

  // A GPU halves many stretches in the time of one, and its batches wait for their longest search.
  const std::size_t width = context.backend.gpu_for(Work::distances) ? 64 : 1;
  for (Count cleared = 0;;) {
    std::vector<Count> probes;
    auto known = closeness.upper_bound(cleared);
    for (Count after = cleared; known != closeness.end() && probes.size() < width; ++known) {
      const auto [last, sum] = *known;
      if (efficiency(sum, after + 1) > half) {
        if (probes.empty()) cleared = last;
      } else if (last > after + 1) {
        probes.push_back(after + (last - after) / 2);
      } else if (probes.empty()) {
        return last;
      }
      if (efficiency(sum, last) <= half) break;
      after = last;
    }
    if (probes.empty() && cleared == order.items.size()) return {};
    measure(probes.empty() ? std::vector<Count>{order.items.size()} : probes);
  }
}

}  // namespace netfray
