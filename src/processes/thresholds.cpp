#include "processes/thresholds.hpp"

#include <algorithm>

namespace netfray {

std::vector<double> doubling_thresholds(std::vector<double> height) {
  if (height.size() < kFewestNodes) return {};
  std::ranges::nth_element(height, height.begin() + kFewestNodes - 1, std::greater());
  std::vector<double> thresholds;
  for (double next = 0; next < height[kFewestNodes - 1];) {
    thresholds.push_back(next);
    next = std::max(1.0, 2 * next);
  }
  return thresholds;
}

Sequence above(const std::vector<double>& height, const std::vector<double>& thresholds) {
  Sequence sequence{static_cast<Step>(thresholds.size()), std::vector<Step>(height.size())};
  std::ranges::transform(height, sequence.node_life.begin(), [&](double own) {
    return static_cast<Step>(std::ranges::lower_bound(thresholds, own) - thresholds.begin());
  });
  return sequence;
}

}  // namespace netfray
