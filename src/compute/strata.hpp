#pragma once

#include <span>

#include "netfray/counts.hpp"

namespace netfray {

/// A sum whose terms lie in strata, each sampled without replacement.
class StratifiedSum {
 public:
  explicit StratifiedSum(double exact) : sum_(exact) {}

  /// A stratum of so many terms, with those that were drawn.
  void add(double terms, std::span<const double> drawn);

  Estimate estimate() const;

 private:
  double sum_;
  double variance_ = 0;
  double freedom_ = 0;
};

}  // namespace netfray
