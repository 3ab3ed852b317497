#pragma once

// What the back ends are given, and the arithmetic that they share.

#include <bit>
#include <cstdint>
#include <vector>

#include "core/host_device.hpp"
#include "netfray/backend.hpp"
#include "netfray/graph.hpp"

namespace netfray::weighted {

/// Adjacency with lengths. Each row runs from its shortest arc to its longest.
struct Arcs : Adjacency {
  std::vector<double> lengths{};
};

/// How a node's share of a closeness falls with its distance d: as 1/d, or as its cube root.
enum class Decay { inverse, inverse_cube_root };

/// Connected graphs of two or more nodes, one after another. No path's length overflows.
struct Parts {
  Arcs rows{};                   ///< a target counts from the first node of its part
  std::vector<Node> starts{0};   ///< each part's first node, and then the number of nodes
  std::vector<double> masses{};  ///< by node
  Decay decay = Decay::inverse;

  /// Keeps the memory.
  void clear() {
    rows.offsets.resize(1);
    rows.targets.clear();
    rows.lengths.clear();
    starts.resize(1);
    masses.clear();
  }
};

/// The distance of a node not yet reached: above any path's, and unchanged by adding a length.
inline constexpr double kFar = 0x1p1020;

/// Consecutive sources of one part, which are searched from together, one to a lane.
struct SourceRun {
  Node first_node;
  Node nodes;
  Node first_source;  ///< within the part

  /// Lanes past the part's end repeat its last node.
  NETFRAY_HOST_DEVICE Node source(unsigned lane) const {
    return first_source + lane < nodes ? first_source + lane : nodes - 1;
  }
};

/// Of the parts that begin at `starts`; a single node has no paths, and so no batch.
inline std::vector<SourceRun> batches_of(const std::vector<Node>& starts, unsigned lanes) {
  std::vector<SourceRun> batches;
  for (std::size_t part = 0; part + 1 < starts.size(); ++part) {
    const Node nodes = starts[part + 1] - starts[part];
    for (Node source = 0; nodes > 1 && source < nodes; source += lanes) {
      batches.push_back({starts[part], nodes, source});
    }
  }
  return batches;
}

/// For positive normal x, within an ulp or so. Unlike cbrt, it has the same bits everywhere.
NETFRAY_HOST_DEVICE inline double inverse_cube_root(double x) {
  // Dividing the exponent by -3 is right to 3.5%; each Newton step squares the error.
  const auto high = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(x) >> 32);
  auto y = std::bit_cast<double>(std::uint64_t{0x553ef0ffU - high / 3} << 32);
  for (int i = 0; i < 4; ++i) y += y * (1 - x * y * y * y) * (1.0 / 3);
  return y;
}

/// What a node adds to a source's closeness. The source itself, at distance 0, adds nothing.
NETFRAY_HOST_DEVICE inline double share(double mass, double distance, Decay decay) {
  const double value =
      decay == Decay::inverse ? mass / distance : mass * inverse_cube_root(distance);
  return distance > 0 ? value : 0;
}

/// For each node, the shares of the nodes of its part, added in their order. A distance is the
/// least, over all paths, of the lengths added one by one from the source outward. Rounded addition
/// is monotone, so any method of finding it ends at the same bits.
std::vector<double> closeness(const Backend& backend, const Parts& parts);

}  // namespace netfray::weighted
