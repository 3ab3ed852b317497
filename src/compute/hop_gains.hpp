#pragma once

// What a new arc from u to v adds to the sum of 1/d in hops, for every v at once. The arc gives s
// the way d(s,u) + 1 + d(v,t) to t. So for one target t, a count of the sources by d(s,u) and
// d(s,t) tells what t gains for each value of d(v,t), and one u costs N^2 steps. Both back ends run
// this code, and add in the same order.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/host_device.hpp"
#include "netfray/backend.hpp"

namespace netfray::paths {

using Hops = std::uint16_t;

inline constexpr Node kLargestHopTable = 65'535;
inline constexpr Count kTileTargets = 32;

/// All distances. A tile has those to kTileTargets targets, source by source.
struct HopTable {
  Node nodes;
  Node none;    ///< the distance of a pair with no path: one more than any other
  bool joined;  ///< no pair has that
  const Hops* tiles;
  const double* steps;  ///< entry x is 1/x - 1/(x + 1), up to 2 * none

  NETFRAY_HOST_DEVICE Count tile_count() const { return (nodes + kTileTargets - 1) / kTileTargets; }
  NETFRAY_HOST_DEVICE Count place(Node source, Count tile) const {
    return (tile * nodes + source) * kTileTargets;
  }
  /// The entries that a tile needs, of counts and of gains: by distance, and then by target.
  NETFRAY_HOST_DEVICE Count cells() const { return (none + Count{1}) * kTileTargets; }
};

/// The sources by their distance to each of several tails.
struct Tails {
  std::span<const Node> sources;  ///< `nodes` for each
  std::span<const Node> starts;   ///< `none` + 1 for each: where those at each distance begin

  Count size(const HopTable& table) const { return sources.size() / table.nodes; }
};

/// Fills in what kLanes targets of a tile gain, from `lane` on, at each distance from the head.
template <Count kLanes>
NETFRAY_HOST_DEVICE void find_target_gains(const HopTable& table, const Tails& tails, Count tail,
                                           Count tile, Count lane, Node* counts, double* gains) {
  const Node none = table.none;
  const Node* const sources = &tails.sources[tail * table.nodes];
  const Node* const starts = &tails.starts[tail * (none + 1)];
  const auto cell = [&](Count distance, Count k) { return distance * kTileTargets + lane + k; };
  for (Node d = 0; d <= none; ++d) {
    for (Count k = 0; k < kLanes; ++k) counts[cell(d, k)] = 0, gains[cell(d, k)] = 0;
  }
  for (Node near = 0; near < none && starts[near] < starts[none]; ++near) {
    for (Node i = starts[near]; i < starts[near + 1]; ++i) {
      const Hops* const old = table.tiles + table.place(sources[i], tile) + lane;
      for (Count k = 0; k < kLanes; ++k) ++counts[cell(old[k], k)];
    }
    // What the targets gain as the head comes one hop closer to them, from `beyond` + 1.
    double farther[kLanes];
    for (Count k = 0; k < kLanes; ++k) {
      farther[k] = counts[cell(none, k)];
      counts[cell(none, k)] = 0;
      gains[cell(none - 1, k)] += farther[k] / (near + none + 1);
    }
    const Node most = !table.joined ? none : none > near + 2 ? none - near - 2 : 0;
    for (Node beyond = most; beyond-- > 0;) {
      const Node now = near + 1 + beyond;
      const Node old = now + 1 < none ? now + 1 : none;
      for (Count k = 0; k < kLanes; ++k) {
        farther[k] += static_cast<int>(counts[cell(old, k)]);
        counts[cell(old, k)] = 0;
        gains[cell(beyond, k)] += farther[k] * table.steps[now];
      }
    }
  }
  for (Node d = none - 1; d-- > 0;) {
    for (Count k = 0; k < kLanes; ++k) gains[cell(d, k)] += gains[cell(d + 1, k)];
  }
}

/// What a tile's targets gain with one head.
NETFRAY_HOST_DEVICE inline double tile_gain(const HopTable& table, Count tile, Node head,
                                            const double* gains) {
  const Hops* const beyond = table.tiles + table.place(head, tile);
  double sums[4]{};
  for (Count k = 0; k < kTileTargets; k += 4) {
    for (Count j = 0; j < 4; ++j) sums[j] += gains[beyond[k + j] * kTileTargets + k + j];
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// Gives the gains by tail and then by head, each summed over the tiles in order.
using HopGains = std::function<std::vector<double>(const Tails&)>;

/// The table must outlive the result. A GPU keeps a copy for as long.
HopGains hop_gains(const Backend& backend, const HopTable& table);

}  // namespace netfray::paths
