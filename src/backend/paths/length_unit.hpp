#pragma once

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "netfray/graph.hpp"

namespace netfray::paths {

/// A power of two that brings the weights to either side of 1. It changes no digit of a result, and
/// leaves room to add up 2^62 lengths, or their inverses, without overflow.
class LengthUnit {
 public:
  explicit LengthUnit(const Graph& graph) : strengths_(graph.weight_kind == WeightKind::strength) {
    if (graph.weights.empty()) return;
    const auto [least, most] = std::ranges::minmax(graph.weights);
    if (std::log10(most) - std::log10(least) > kMaxDecades) {
      refuse(
          "the weights run from {} to {}, over more than {} powers of ten; drop the extreme edges",
          least, most, kMaxDecades);
    }
    exponent_ = (std::ilogb(least) + std::ilogb(most)) / 6 * 3;  // whole after a cube root too
  }

  /// In this unit. Empty if the graph has no weights.
  std::vector<double> lengths(const Graph& graph) const {
    std::vector<double> all = graph.weights;
    for (double& value : all) value = length(value);
    return all;
  }

  double length(double weight) const {
    weight = std::ldexp(weight, -exponent_);
    return strengths_ ? 1 / weight : weight;
  }

  // From this unit to the user's.
  double efficiency(double value) const {
    return scaled(value, strengths_ ? exponent_ : -exponent_);
  }
  double distance(double value) const { return scaled(value, strengths_ ? -exponent_ : exponent_); }

 private:
  static constexpr int kMaxDecades = 570;

  static double scaled(double value, int exponent) {
    value = std::ldexp(value, exponent);
    if (std::isfinite(value)) return value;
    throw InputError(
        "a weighted result is above 1e308, too large to hold; give the weights in other units");
  }

  bool strengths_;
  int exponent_ = 0;
};

}  // namespace netfray::paths
