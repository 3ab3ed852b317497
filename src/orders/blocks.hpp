#pragma once

// A shortest path crosses a biconnected block as a shortest path between two of its nodes, so
// betweenness can be found block by block (Puzis et al. 2012). Trees vanish altogether.

#include <vector>

#include "netfray/betweenness.hpp"
#include "orders/sweep.hpp"

namespace netfray {

/// A graph's blocks of three nodes or more, side by side. A node has a copy in each of its blocks.
struct Blocks {
  bool links = false;
  Adjacency rows{};
  std::vector<double> behind{};  ///< by copy: the nodes whose way into the block it is, itself too
  std::vector<Batch> batches{};
  Node largest = 0;  ///< the copies in the largest block

  /// Sums are kept by place: a copy, or for links a position in rows.targets.
  std::vector<Count> item_at{};

  /// By item, the ordered pairs that have no way round it: no search counts these.
  std::vector<Count> separated{};
};

Blocks find_blocks(const Graph& graph, const BetweennessOptions& options, const Workers& workers);

/// Each node's place in an order whose runs lie close together, and so make quick batches.
std::vector<Node> cluster_ranks(const Graph& graph);

}  // namespace netfray
