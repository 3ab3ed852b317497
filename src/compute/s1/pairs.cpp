#include "compute/s1/pairs.hpp"

namespace netfray::s1 {

PairSetup::PairSetup(const HiddenSpace& hidden, Stream stream, const Workers& workers)
    : space(hidden),
      bounds(tabulate(space.connection)),
      scale(space.kappa.size()),
      stride((scale.size() + kPairTile - 1) / kPairTile * kPairTile),
      screen((space.connection.dimension + 2) * stride) {
  const Connection& connection = space.connection;
  const int dimension = connection.dimension;
  // This balances the work on near pairs against that on far ones.
  const double threshold = 0.25 / std::sqrt(scale.size());
  rule = {.odds = {connection, bounds.data()},
          .stream = stream,
          .threshold = threshold,
          .near_x = reach(connection, threshold),
          .scale = scale.data(),
          .angle = space.angle.data(),
          .direction = space.direction.data()};

  const double root_radius = std::sqrt(radius(dimension, scale.size()));
  const double root_mu = std::sqrt(connection.mu);
  workers.for_ranges(scale.size(), 1 << 14, [&](Count begin, Count end) {
    for (Count v = begin; v < end; ++v) {
      scale[v] = root_radius * portable::pow(root_mu * space.kappa[v], -1.0 / dimension);
      const Direction direction = dimension == 1 ? on_circle(space.angle[v]) : space.direction[v];
      for (int k = 0; k <= dimension; ++k) screen[k * stride + v] = direction[k];
      // The product of two of these is just over half the square of the widest near angle, and so
      // over 1 - its cosine. The limits keep that true within the range of a float.
      const double reach_term = 0.7072 * rule.near_x / (scale[v] * scale[v]);
      screen[(dimension + 1) * stride + v] = std::clamp(reach_term, 1e-17, 1e18);
    }
  });
}

}  // namespace netfray::s1
