#pragma once

// Paths along lengths and directions: what the back ends are given, and the arithmetic that they
// share. A row holds the arcs out of a node, and an undirected edge is two arcs.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/host_device.hpp"
#include "netfray/counts.hpp"

namespace netfray::paths {

/// Adjacency with lengths. Each row runs from its shortest arc to its longest.
struct Arcs : Adjacency {
  std::vector<double> lengths{};
};

/// How a node's share of a closeness falls with its distance d: as 1/d, or as its cube root.
enum class Decay { inverse, inverse_cube_root };

struct NodeRange {
  Node begin = 0;
  Node end = kMaxNodes;
};

/// Weakly connected graphs of two or more nodes, one after another. No path's length overflows.
struct Parts {
  Arcs rows{};                   ///< a target counts from the first node of its part
  std::vector<Node> starts{0};   ///< each part's first node, and then the number of nodes
  std::vector<double> masses{};  ///< by node
  Decay decay = Decay::inverse;
  std::vector<Node> sources{};   ///< by part: so many of its first nodes; if empty, all are
  std::vector<char> in_giant{};  ///< by node; may be empty
  bool directed = false;
  NodeRange searched{};  ///< the other sources are left out

  /// Takes the other's rows and nodes, but not its parts' starts and sources.
  void append(const Parts& other) {
    const auto extend = [](auto& all, const auto& more) {
      all.insert(all.end(), more.begin(), more.end());
    };
    for (Node v = 1; v <= other.rows.nodes(); ++v)
      rows.offsets.push_back(rows.targets.size() + other.rows.offsets[v]);
    extend(rows.targets, other.rows.targets);
    extend(rows.lengths, other.rows.lengths);
    extend(masses, other.masses);
    extend(in_giant, other.in_giant);
  }

  /// Keeps the memory.
  void clear() {
    rows.offsets.resize(1);
    rows.targets.clear();
    rows.lengths.clear();
    starts.resize(1);
    masses.clear();
    sources.clear();
  }
};

/// The distance of a node not yet reached: above any path's, and unchanged by adding a length.
inline constexpr double kFar = 0x1p1020;

/// Consecutive sources of one part, which are searched from together, one to a lane.
struct SourceRun {
  Node first_node;
  Node nodes;
  Node first_source;  ///< within the part
  Node sources;       ///< of the part

  /// Lanes past the part's sources repeat the last.
  NETFRAY_HOST_DEVICE Node source(unsigned lane) const {
    return first_source + lane < sources ? first_source + lane : sources - 1;
  }
};

/// Of the parts that begin at `starts`; a single node has no paths, and so no batch.
inline std::vector<SourceRun> batches_of(const std::vector<Node>& starts, unsigned lanes,
                                         std::span<const Node> sources = {}, NodeRange only = {}) {
  std::vector<SourceRun> batches;
  for (std::size_t part = 0; part + 1 < starts.size() && starts[part] < only.end; ++part) {
    const Node first = starts[part];
    const Node nodes = starts[part + 1] - first;
    const Node end = std::min(sources.empty() ? nodes : sources[part], only.end - first);
    for (Node source = std::max(first, only.begin) - first; nodes > 1 && source < end;
         source += lanes)
      batches.push_back({first, nodes, source, end});
  }
  return batches;
}

inline constexpr Count kDeadEnd = ~Count{0};
inline constexpr Count kFork = kDeadEnd - 1;

/// The one arc by which a path from `from` can go on at `v`, or else one of the two above. A search
/// passes through such a node without a queue.
NETFRAY_HOST_DEVICE inline Count onward_arc(const Count* offsets, const Node* targets, Node from,
                                            Node v) {
  const Count first = offsets[v];
  const Count degree = offsets[v + 1] - first;
  if (degree > 2) return kFork;
  const bool by_first = degree > 0 && targets[first] != from;
  const bool by_second = degree > 1 && targets[first + 1] != from;
  if (by_first) return by_second ? kFork : first;
  return by_second ? first + 1 : kDeadEnd;
}

/// For positive normal x, within an ulp or so. Unlike cbrt, it has the same bits everywhere.
NETFRAY_HOST_DEVICE inline double inverse_cube_root(double x) {
  // Dividing the exponent by -3 is right to 3.5%; each Newton step squares the error.
  const auto high = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(x) >> 32);
  auto y = std::bit_cast<double>(std::uint64_t{0x553ef0ffU - high / 3} << 32);
  for (int i = 0; i < 4; ++i) y += y * (1 - x * y * y * y) * (1.0 / 3);
  return y;
}

/// What a node adds to a source's closeness. The source itself, and what it cannot reach, add
/// nothing.
NETFRAY_HOST_DEVICE inline double share(double mass, double distance, Decay decay) {
  const double value =
      decay == Decay::inverse ? mass / distance : mass * inverse_cube_root(distance);
  return (distance > 0) & (distance < kFar) ? value : 0;
}

/// Sums over the nodes that one source reaches, added in their order.
struct Reach {
  double closeness = 0;  ///< their shares
  double distances = 0;  ///< to those of the giant
  double farthest = 0;   ///< of those

  bool operator==(const Reach&) const = default;
};

/// By node, with zeros for one that is no source. A distance is the least, over all paths, of the
/// lengths added one by one from the source outward. Rounded addition is monotone, so any method of
/// finding it ends at the same bits.
std::vector<Reach> reach(const Backend& backend, const Parts& parts);

/// The neighbourhoods of a graph in which each node is tied to nearly all others.
struct FullNeighbourhoods {
  const Arcs& out;
  const Arcs& in;
  const Adjacency& members;
  const Adjacency& centres;        ///< whose members each node is, ascending
  const Adjacency& others;         ///< the nodes with a tie that are no members of each, itself too
  std::span<const double> masses;  ///< by place among the members
  Decay decay;
};

/// A directed graph whose arcs are hops.
struct Digraph {
  Adjacency rows{};
  std::vector<Node> sources{};   ///< those that follow each other should lie close together
  std::vector<char> in_giant{};  ///< by node
  /// Only the totals over the giant's sources, and over the others, are wanted. So a back end may
  /// credit the sums of several to one.
  bool pooled = false;
};

/// For each graph, the sums of each source. `progress` may be empty.
std::vector<std::vector<SourceSums>> reach(const Backend& backend, std::span<const Digraph> graphs,
                                           const std::function<void(double)>& progress);

/// Each node's neighbours, by an arc either way, in ascending order.
struct Ties : Adjacency {
  std::vector<double> strengths{};  ///< summed over the one or two arcs
  std::vector<double> pairs{};      ///< by node: ordered pairs of its arcs to different neighbours
};

/// Sums over the triangles on one tie.
struct TieTriangles {
  Count count = 0;
  double strength = 0;  ///< of the products of the other two sides

  bool operator==(const TieTriangles&) const = default;
};

/// For the tie at this place in the row of `u`. Gives zeros from its larger end.
NETFRAY_HOST_DEVICE inline TieTriangles triangles_on(const Count* offsets, const Node* targets,
                                                     const double* strengths, Node u, Count place) {
  const Node v = targets[place];
  TieTriangles found;
  if (v < u) return found;
  const bool shorter = offsets[u + 1] - offsets[u] <= offsets[v + 1] - offsets[v];
  const Count* few = offsets + (shorter ? u : v);
  const Count* many = offsets + (shorter ? v : u);
  for (Count i = few[0], j = many[0]; i < few[1]; ++i) {
    // Strides that double and then halve, so that a hub's row costs only its logarithm.
    Count stride = 1;
    const auto passes = [&] {
      return j + stride <= many[1] && targets[j + stride - 1] < targets[i];
    };
    for (; passes(); stride *= 2) j += stride;
    while ((stride /= 2) > 0) j += passes() ? stride : 0;
    if (j == many[1] || targets[j] != targets[i]) continue;
    ++found.count;
    found.strength += strengths[i] * strengths[j++];
  }
  return found;
}

/// For each graph, by place in its rows.
std::vector<std::vector<TieTriangles>> triangles_on_ties(const Backend& backend,
                                                         std::span<const Ties> graphs);

}  // namespace netfray::paths
