#pragma once

#include <algorithm>
#include <span>

#include "netfray/counts.hpp"

namespace netfray {

double student_quantile(double freedom, double probability);

/// A sum whose terms lie in strata, each sampled without replacement.
///
/// The spread of a sample says nothing of a few extreme terms that it missed, such as those of a
/// hub or of a long tail. So where a term could lie far outside the bulk of the sample, the margin
/// also allows for as many such terms as one sample in forty would miss.
class StratifiedSum {
 public:
  explicit StratifiedSum(double exact) : sum_(exact) {}

  /// Of a stratum of so many terms.
  static double missed(double terms, std::size_t drawn) {
    return std::min(3.7 / static_cast<double>(drawn), 1.0) * (terms - static_cast<double>(drawn));
  }

  /// How far from the mean the terms that were not drawn may lie.
  struct Extremes {
    double each = 0;
    double together = 0;  ///< of those that are known to be there
  };

  void add(double terms, std::span<const double> drawn, Extremes extremes);

  Estimate estimate() const;

 private:
  double sum_;
  double variance_ = 0;
  double freedom_ = 0;
  double excess_ = 0;
};

/// The means over a component's sampled sources, from which follows how far another's may differ.
struct TypicalSource {
  double closeness = 0;  ///< the mean of 1/d over the other nodes
  double distance = 0;   ///< the mean of d
  double eccentricity = 0;

  /// No node is farther from the sources than their eccentricities, nor, by the triangle
  /// inequality, less than half as far as they are from each other.
  double distance_range() const { return std::max(eccentricity - distance, distance / 2); }

  /// Downward, the eccentricities bound it. Upward is a rule of thumb: a hub has about 60% more,
  /// and a dense part of a long network more still. The product of the two means grows with such
  /// length.
  double closeness_range() const {
    return std::max(closeness - 1 / eccentricity,
                    0.6 * closeness * std::max(closeness * distance, 1.0));
  }
};

}  // namespace netfray
