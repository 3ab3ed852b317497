#pragma once

// Greedy routing in the hyperbolic disc, for both back ends.

#include <span>
#include <vector>

#include "core/host_device.hpp"
#include "netfray/counts.hpp"

namespace netfray::circle {

/// A point at the radius r and the angle theta, in terms that make distances cheap to compare.
struct DiscPoint {
  double rise;  ///< exp(r / 2)
  double fall;  ///< exp(-r / 2) / 2
  double sinh;
  double half_sine;  ///< of theta / 2
  double half_cosine;

  /// The square of sinh(distance / 2), in which large terms do not cancel.
  NETFRAY_HOST_DEVICE double remoteness(const DiscPoint& other) const {
    const double radial = rise * other.fall - fall * other.rise;
    const double angular = half_sine * other.half_cosine - half_cosine * other.half_sine;
    return radial * radial + sinh * other.sinh * (angular * angular);
  }
};

/// The target's own remoteness, so that it beats a neighbour which lies on top of it.
inline constexpr double kAtTarget = -1;

/// Of the messages that all other nodes send to one target.
struct Arrivals {
  Wide stretch = 0;  ///< the sum of hops times fixed_inverse(distance)
  Count messages = 0;

  bool operator==(const Arrivals&) const = default;
};

/// A connected graph with ascending rows. Of neighbours that are as near, the first is taken.
struct RouteCall {
  const Adjacency* rows;
  std::span<const DiscPoint> points;
  std::span<const Node> targets;
};

/// By target.
std::vector<Arrivals> route(const Backend& backend, const RouteCall& call);

}  // namespace netfray::circle
