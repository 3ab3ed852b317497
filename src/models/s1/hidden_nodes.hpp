#pragma once

// The nodes of a hidden space: how they are drawn, and how many links to expect among them.

#include <span>
#include <vector>

#include "netfray/graph.hpp"
#include "netfray/hidden_space.hpp"
#include "netfray/parameters.hpp"
#include "netfray/seed.hpp"

namespace netfray::s1 {

/// A power law from kappa0 to kappa0 e^span, whose mean is the mean degree.
struct KappaLaw {
  explicit KappaLaw(const Values& values);

  double gamma;
  double span;
  double kappa0;
};

/// Draws hidden degrees and places from complete values. The connection is left to the caller.
HiddenSpace place_nodes(const Values& values, const Seed& seed, const Workers& workers);

/// The links to expect among nodes of given hidden degrees at uniform places, to about one part in
/// 10,000 and in linear time. As ln x^D = D ln(distance) - ln(kappa) - ln(kappa') - ln(mu), its
/// distribution over the pairs is a convolution of histograms on one logarithmic grid.
class Expectation {
 public:
  /// Of the space, only the hidden degrees and the dimension count.
  Expectation(const HiddenSpace& space, const Workers& workers);

  /// For hidden degrees that are yet to be drawn.
  Expectation(const KappaLaw& law, int dimension, Count nodes);

  double links(const Connection& connection) const { return sum(by_ratio_, connection, farthest_); }

  /// The links that there would be if every pair were this far apart.
  double links_at(const Connection& connection, double distance) const {
    return sum(by_product_, connection, distance);
  }

  /// The mu at which links() is `wanted`, which is less than the number of pairs.
  double calibrated_mu(Connection connection, double wanted) const;

 private:
  Expectation(std::span<const double> histogram, double kappa0, int dimension, Count nodes);

  double sum(std::span<const double> pairs, Connection connection, double distance) const;

  double log_kappa0_;
  double farthest_;
  std::vector<double> by_product_;  ///< pairs by ln(kappa kappa' / kappa0^2)
  std::vector<double> by_ratio_;    ///< pairs by that, less D ln(distance / farthest)
};

}  // namespace netfray::s1
