#pragma once

// Thresholding keeps the nodes that are above each of some heights.

#include <algorithm>

#include "netfray/sequence.hpp"

namespace netfray {

/// A level with fewer nodes is only noise.
inline constexpr std::size_t kFewestNodes = 100;

/// 0, 1, 2, 4 and so on, while enough nodes remain.
inline std::vector<double> doubling_thresholds(std::vector<double> height) {
  if (height.size() < kFewestNodes) return {};
  std::ranges::nth_element(height, height.begin() + kFewestNodes - 1, std::greater());
  std::vector<double> thresholds;
  for (double next = 0; next < height[kFewestNodes - 1];) {
    thresholds.push_back(next);
    next = std::max(1.0, 2 * next);
  }
  return thresholds;
}

inline Sequence above(const std::vector<double>& height, const std::vector<double>& thresholds) {
  Sequence sequence{static_cast<Step>(thresholds.size()), std::vector<Step>(height.size())};
  std::ranges::transform(height, sequence.node_life.begin(), [&](double own) {
    return static_cast<Step>(std::ranges::lower_bound(thresholds, own) - thresholds.begin());
  });
  return sequence;
}

}  // namespace netfray
