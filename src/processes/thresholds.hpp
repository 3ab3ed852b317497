#pragma once

// Thresholding keeps the nodes that are above each of some heights.

#include "netfray/sequence.hpp"

namespace netfray {

/// A level with fewer nodes is only noise.
inline constexpr std::size_t kFewestNodes = 100;

/// 0, 1, 2, 4 and so on, while enough nodes remain.
std::vector<double> doubling_thresholds(std::vector<double> height);

Sequence above(const std::vector<double>& height, const std::vector<double>& thresholds);

}  // namespace netfray
