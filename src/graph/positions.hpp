#pragma once

#include <vector>

#include "core/portable_math.hpp"
#include "netfray/network.hpp"

namespace netfray {

/// A point of the plane, or a unit vector from the Earth's centre.
struct Position {
  double x;
  double y;
  double z;
};

NETFRAY_HOST_DEVICE inline double chord(Position a, Position b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) +
                   (a.z - b.z) * (a.z - b.z));
}

inline constexpr double kEarthRadius = 6371.0088;

/// On the globe, along a great circle and in km.
NETFRAY_HOST_DEVICE inline double distance_between(Position a, Position b, bool on_globe) {
  if (!on_globe) return chord(a, b);
  return 2 * kEarthRadius * portable::atan2(chord(a, b) / 2, chord(a, {-b.x, -b.y, -b.z}) / 2);
}

/// The attributes that give the nodes' positions.
struct Axes {
  std::string east;
  std::string north;
  bool degrees;
};

std::optional<Axes> axes_of(const Network& network);

class NodePositions {
 public:
  /// Throws InputError if there are none, or if one is out of range. `user` is what needs them.
  NodePositions(const Network& network, std::string_view user);

  bool on_globe() const { return on_globe_; }
  bool has(Node v) const { return !std::isnan(all_[v].x); }
  Node nodes() const { return all_.size(); }
  Node missing() const { return missing_; }
  Position operator[](Node v) const { return all_[v]; }

  /// NaN unless both have a position.
  double distance(Node u, Node v) const { return distance_between(all_[u], all_[v], on_globe_); }

  /// False unless both have a position.
  bool within(Node u, Node v, double radius) const;

  /// The nodes no farther than this from one, which is among them, in ascending order.
  std::vector<Count> around(Node centre, double radius) const;

  /// Throws InputError unless each node with a link has a position.
  void require_linked(const Network& network, std::string_view user) const;

 private:
  std::vector<Position> all_;
  bool on_globe_ = false;
  Node missing_ = 0;
};

}  // namespace netfray
