#pragma once

#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "netfray/graph.hpp"

namespace netfray::cpu::counting {

/// A layout's targets run this far past the last node's, for reading ahead.
inline constexpr Count kLookAhead = 64;

/// A component numbered for searching: each run of kBatchSources nodes lies close together, and
/// within a run like nodes follow each other, so that the loops over them are predictable.
struct Layout {
  Adjacency graph{};
  std::vector<Node> names{};   ///< each node's number in the whole graph
  std::vector<Node> leaves{};  ///< how many were folded into each node
  Node depth = 0;              ///< at least half the diameter, and at most all of it

  /// Whether it is like a road network or a grid, rather than a small world.
  bool thin() const { return depth > 2 * static_cast<Node>(std::bit_width(graph.nodes())); }
};

inline std::vector<Node> all_nodes(Node count) {
  std::vector<Node> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

/// Call this as a breadth-first search takes queue[head]. In a large graph each node costs three
/// cache misses in a row: its offset, its neighbours, and their marks. This starts each of them
/// for a node further down the queue, so that they overlap. (GCC drops a call that only
/// prefetches, unless it is inlined first.)
template <class Mark>
[[gnu::always_inline]] inline void read_ahead(const Adjacency& graph, const Node* queue, Node head,
                                              Node tail, const Mark* marks) {
  constexpr Node kStage = 8;
  constexpr Node kLongQueue = 4096;  // a search with a shorter one stays in the cache
  if (tail - head < kLongQueue) return;
  __builtin_prefetch(&graph.offsets[queue[head + 3 * kStage]]);
  __builtin_prefetch(graph.neighbours(queue[head + 2 * kStage]).data());
  for (const Node u : graph.neighbours(queue[head + kStage])) __builtin_prefetch(marks + u);
}

enum class Searches {
  pairs,       ///< from every node, for pairs by distance; leaves are folded away
  every_node,  ///< from every node, for the sums of each
  some_nodes,  ///< from scattered nodes
};

/// Lays out a component of three nodes or more. `labels` is scratch with an entry for each node of
/// the graph, of which only the members' are touched.
Layout lay_out(const Adjacency& graph, std::span<const Node> members, Searches searches,
               std::span<Node> labels, const Workers& workers);

}  // namespace netfray::cpu::counting
