#include "analyses/halving.hpp"

#include <algorithm>

#include "compute/ties.hpp"

namespace netfray {

// A removal shortens no path, so the metric only falls, and bisection finds its one crossing.
std::optional<Count> removals_to_half(const Efficiency& efficiency, const UnitContext& context,
                                      const Order& order, std::map<Count, double> known) {
  const auto measure = [&](const std::vector<Count>& removed) {
    const std::vector<double> values = efficiency.along(
        context,
        removal_sequence(context.network.graph(), order, removed, context.backend.workers));
    for (std::size_t i = 0; i < removed.size(); ++i) known[removed[i]] = values[i];
  };
  if (!known.contains(0)) measure({0});
  const double half = known[0] / 2 * (1 + kTieTolerance);
  if (half == 0) return {};
  // A GPU takes many probes in the time of one, and its batches wait for their longest search.
  const Count width =
      efficiency.metric().basis == Basis::distances && context.backend.gpu_for(Work::distances) ? 64
                                                                                                : 1;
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
