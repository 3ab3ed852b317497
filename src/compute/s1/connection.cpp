#include "compute/s1/connection.hpp"

#include <cmath>

namespace netfray::s1 {

using portable::kPi;

double reach(const Connection& connection, double p) {
  return connection.falloff == Falloff::power ? portable::pow(p, -1 / connection.exponent) - 1
                                              : portable::pow(1 / p - 1, 1 / connection.exponent);
}

double linked_volume(const Connection& connection) {
  const int dimension = connection.dimension;
  const double exponent = connection.exponent;
  const double shell = dimension == 1 ? 2 : 2 * kPi * (dimension - 1);  // of radius 1
  if (connection.falloff == Falloff::fermi_dirac)
    return shell * kPi / (exponent * portable::sin_pi(dimension / exponent));
  double volume = shell / (exponent - dimension);
  for (int d = 1; d < dimension; ++d) volume *= d / (exponent - d);
  return volume;
}

double radius(int dimension, Count nodes) {
  const auto size = static_cast<double>(nodes);
  if (dimension == 1) return size / (2 * kPi);
  return dimension == 2 ? std::sqrt(size / (4 * kPi)) : portable::cbrt(size / (2 * kPi * kPi));
}

Direction on_circle(Count angle) {
  const auto sine = [](Count a) {
    return portable::sin_pi(static_cast<std::int64_t>(a) * 0x1p-63);
  };
  return {sine(angle + kHalfTurn / 2), sine(angle)};
}

std::vector<Bound> tabulate(const Connection& connection) {
  std::vector<Bound> bounds{{1, portable::kInfinity, 0}};
  for (std::int64_t cell = 1; cell < Odds::kCells; ++cell) {
    const double p =
        probability(connection, std::bit_cast<double>((Odds::kFirst + cell) << Odds::kShift));
    bounds.push_back({p, -portable::log1p(-p), static_cast<Node>(1 / (2 * p + 0x1p-31))});
  }
  bounds.push_back({0, 0, 0});
  return bounds;
}

}  // namespace netfray::s1
