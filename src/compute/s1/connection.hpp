#pragma once

// The geometry and the connection probability of the S1 model, for both back ends.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/host_device.hpp"
#include "core/portable_math.hpp"
#include "netfray/graph.hpp"
#include "netfray/hidden_space.hpp"

namespace netfray::s1 {

inline constexpr Count kHalfTurn = Count{1} << 63;

/// The shorter way round, in 2^-64 turns.
NETFRAY_HOST_DEVICE inline Count arc(Count a, Count b) { return std::min(a - b, b - a); }

/// Along a circle whose circumference is the number of nodes.
NETFRAY_HOST_DEVICE inline double length(Count a, Count b, Count nodes) {
  return static_cast<double>(arc(a, b)) * 0x1p-63 * (static_cast<double>(nodes) / 2);
}

NETFRAY_HOST_DEVICE inline double probability(const Connection& connection, double x) {
  return connection.falloff == Falloff::power
             ? portable::exp(-connection.exponent * portable::log1p(x))
             : 1 / (1 + portable::pow(x, connection.exponent));
}

/// The x at which the probability is p.
double reach(const Connection& connection, double p);

/// The integral of the probability over flat space. In an infinite network, mean degree times mu
/// times this is 1.
double linked_volume(const Connection& connection);

/// Of the circle or sphere of size `nodes`.
double radius(int dimension, Count nodes);

Direction on_circle(Count angle);

struct Bound {
  double probability;
  double hazard;      ///< -ln(1 - probability), which adds up over independent pairs
  Node cheap_stride;  ///< so many pairs give half a candidate: less work than a closer look
};

/// The probability at 32 values of x to an octave. These bracket it at any x, so that nearly every
/// pair is decided with no logarithm, and exactly.
struct Odds {
  static constexpr int kShift = 47;
  static constexpr std::int64_t kFirst = std::bit_cast<std::int64_t>(0x1p-16) >> kShift;
  static constexpr std::int64_t kCells = 64 * 32;

  Connection connection;
  const Bound* bounds;  ///< from tabulate(), in the memory of the back end

  NETFRAY_HOST_DEVICE const Bound* above(double x) const {
    const std::int64_t cell = (std::bit_cast<std::int64_t>(x) >> kShift) - kFirst;
    return bounds + (cell < 0 ? 0 : (cell < kCells ? cell : kCells - 1));
  }

  /// Whether u is at most the probability at x.
  NETFRAY_HOST_DEVICE bool links(double x, double u) const {
    const Bound* bound = above(x);
    if (u > bound[0].probability) return false;
    return u <= bound[1].probability || u <= probability(connection, x);
  }
};

std::vector<Bound> tabulate(const Connection& connection);

}  // namespace netfray::s1
