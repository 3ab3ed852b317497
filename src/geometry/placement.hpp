#pragma once

#include "compute/likelihood.hpp"
#include "netfray/hidden_space.hpp"

namespace netfray::circle {

/// The places and reaches of a graph's nodes, while they are fitted. A reach is kappa times the
/// root of mu, and the circle has one unit of length for each node.
class Placement {
 public:
  /// The rows must outlive this.
  Placement(const Adjacency& rows, std::vector<Spot> spots, double beta)
      : rows_(rows), spots_(std::move(spots)), beta_(beta), maker_(rows, beta) {}

  const std::vector<Spot>& spots() const { return spots_; }
  void set_spots(std::vector<Spot> spots) { spots_ = std::move(spots); }
  void set_beta(double beta) { maker_.set_beta(beta_ = beta); }

  /// Offers each node a likelier place. Those of one turn move at once, so that threads change
  /// nothing.
  void sweep(const Backend& backend, Stream stream);

  /// Brings each expected degree nearer to the degree, until the root mean square of the errors is
  /// at most `error`, or for so many steps. Gives that.
  double match_degrees(const Backend& backend, double error, int most_steps);

  double log_likelihood(const Backend& backend);

 private:
  const Adjacency& rows_;
  std::vector<Spot> spots_;
  double beta_;
  FieldMaker maker_;
};

/// The same places as a hidden space, and back.
HiddenSpace space_of(std::span<const Spot> spots, double beta, double mean_degree);
std::vector<Spot> spots_of(const HiddenSpace& space);

}  // namespace netfray::circle
