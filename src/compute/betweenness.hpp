#pragma once

// Betweenness by Brandes's two sweeps (2001), as both back ends compute it.
//
// A shortest path crosses a biconnected block as a shortest path between two of its nodes, so
// betweenness is found block by block (Puzis et al. 2012), and trees vanish altogether. The outward
// sweep counts the shortest paths from a source; the inward one shares each pair among them.
//
// To get the same bits, a batch of sources moves as one, a lane each, and a node adds up its
// neighbours in the order of its row. At each level the lanes' scores are added by halves (lane i
// and i + 8, then i + 4, ...) and go into fixed point, where order no longer matters.

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/host_device.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/counts.hpp"

namespace netfray {

inline constexpr unsigned kBatchLanes = 16;

/// Sources in one block, which holds so many `copies` from `first` on.
struct BlockSources {
  Node first = 0;
  Node copies = 0;
  Node lanes = 0;
  Node source[kBatchLanes]{};
  double weight[kBatchLanes]{};  ///< the nodes that each source stands for
};

/// A graph's blocks of three nodes or more, side by side. A node has a copy in each of its blocks.
struct Blocks {
  bool links = false;
  Adjacency rows{};
  std::vector<double> behind{};  ///< by copy: the nodes whose way into the block it is, itself too
  std::vector<BlockSources> batches{};
  Node largest = 0;  ///< the copies in the largest block

  /// Sums are kept by place: a copy, or for links a position in rows.targets.
  std::vector<Count> item_at{};

  /// By item, the ordered pairs that have no way round it: no search counts these.
  std::vector<Count> separated{};

  /// Puts the other's blocks, batches and places after these.
  void append(const Blocks& other);
};

Blocks find_blocks(const Graph& graph, const BetweennessOptions& options, const Workers& workers);

/// Each node's place in an order whose runs lie close together, and so make quick batches.
std::vector<Node> cluster_ranks(Adjacency rows, Node run = kBatchLanes, Node first = 0);

/// A number of pairs is below this, unless a path count has overflowed.
inline constexpr double kPairLimit = 0x1p63;

/// Pairs in units of 2^-64.
NETFRAY_HOST_DEVICE inline Wide fixed_pairs(double pairs) {
  const auto whole = static_cast<std::int64_t>(pairs);
  const auto part = static_cast<std::int64_t>((pairs - static_cast<double>(whole)) * 0x1p63);
  return static_cast<Wide>(whole) << 64 | static_cast<Count>(part) << 1;
}

/// A number that is not negative, with an exponent too wide to overflow, for graphs with more than
/// 10^308 shortest paths between two nodes. Every operation rounds as a double's would.
struct Unbounded {
  double fraction;
  std::int64_t exponent;

  Unbounded() = default;
  NETFRAY_HOST_DEVICE Unbounded(double value, std::int64_t shift = 0) {
    int own = 0;
    fraction = frexp(value, &own);
    exponent = shift + own;
  }

  NETFRAY_HOST_DEVICE explicit operator double() const { return shifted(0); }

  NETFRAY_HOST_DEVICE friend Unbounded operator+(Unbounded a, Unbounded b) {
    if (a.fraction == 0 || b.fraction == 0) return a.fraction == 0 ? b : a;
    const std::int64_t top = a.exponent > b.exponent ? a.exponent : b.exponent;
    return {a.shifted(top) + b.shifted(top), top};
  }
  NETFRAY_HOST_DEVICE friend Unbounded operator*(Unbounded a, Unbounded b) {
    return {a.fraction * b.fraction, a.exponent + b.exponent};
  }
  NETFRAY_HOST_DEVICE friend Unbounded operator/(Unbounded a, Unbounded b) {
    return {a.fraction / b.fraction, a.exponent - b.exponent};
  }

 private:
  // In units of 2^unit. What is far below the unit counts as 0.
  NETFRAY_HOST_DEVICE double shifted(std::int64_t unit) const {
    return exponent - unit < -1000 ? 0 : ldexp(fraction, static_cast<int>(exponent - unit));
  }
};

}  // namespace netfray
