#pragma once

// The sampler that looks at every pair (i, j < i), as both back ends run it.
//
// A pair is near if its probability is above a small threshold. A dot product in single precision
// screens all pairs, and lets every near one through to draw its own uniform number. A far pair is
// linked only if its number is below the threshold, so geometric skips along row i find the few
// for which it is. Every decision is made in double precision.

#include <cmath>
#include <vector>

#include "compute/s1/connection.hpp"
#include "core/random.hpp"

namespace netfray::s1 {

inline constexpr Node kPairTile = 1024;

/// No near pair's dot product is as low as this.
inline constexpr float kScreenFloor = 1 - 1e-6F;

/// Pointers are into the memory of the back end.
struct PairRule {
  Odds odds;
  Stream stream;
  double threshold;
  double near_x;        ///< where the probability falls to the threshold
  const double* scale;  ///< x is the angle between two nodes times both their scales
  const Count* angle;
  const Direction* direction;

  /// From i to j, or with a sign of -1 to the point opposite j, on the unit sphere.
  NETFRAY_HOST_DEVICE double chord(Node i, Node j, double sign) const {
    double square = 0;
    for (int k = 0; k < 4; ++k) {
      const double difference = direction[i][k] - sign * direction[j][k];
      square += difference * difference;
    }
    return std::sqrt(square);
  }

  /// x itself on a circle. On a sphere it goes by the chord, which is cheaper than the arc.
  NETFRAY_HOST_DEVICE double least_x(Node i, Node j) const {
    const double apart = odds.connection.dimension == 1
                             ? static_cast<double>(arc(angle[i], angle[j])) * kRadiansPerUnit
                             : chord(i, j, 1);
    return apart * scale[i] * scale[j];
  }

  /// Whether the pair is near, or far, as asked, and its uniform number u links it.
  NETFRAY_HOST_DEVICE bool links(Node i, Node j, double least, double u, bool near) const {
    if (u > odds.above(least)->probability) return false;
    const double x =
        odds.connection.dimension == 1
            ? least
            : 2 * portable::atan2(chord(i, j, 1), chord(i, j, -1)) * scale[i] * scale[j];
    return (x < near_x) == near && odds.links(x, u);
  }

  NETFRAY_HOST_DEVICE bool links_near(Node i, Node j) const {
    const double least = least_x(i, j);
    return least < near_x && links(i, j, least, to_unit(random_bits(stream, i, j).first), true);
  }

  /// Calls emit(j, i) for each far j < i that is linked to i.
  template <class Emit>
  NETFRAY_HOST_DEVICE void link_far(Node i, const Emit& emit) const {
    const double spacing = 1 / portable::log1p(-threshold);
    for (Node j = 0;; ++j) {
      const RandomBits bits = random_bits(stream, Count{1} << 32 | i, j);
      const double skip = portable::log(to_unit(bits.first)) * spacing;
      if (skip >= i - j) return;
      j += static_cast<Node>(skip);
      if (links(i, j, least_x(i, j), to_unit(bits.second) * threshold, false)) emit(j, i);
    }
  }
};

/// What a back end needs for PairRule, made on the host.
struct PairSetup {
  PairSetup(const HiddenSpace& hidden, Stream stream, const Workers& workers);

  const HiddenSpace& space;
  std::vector<Bound> bounds;
  std::vector<double> scale;
  PairRule rule;  ///< pointing into this object and the space

  /// The vectors that screen pairs, component by component: each node's direction and then its
  /// reach, D + 2 in all. A component has `stride` entries, zeros filling its last tile.
  Count stride;
  std::vector<float> screen;
};

}  // namespace netfray::s1
