#pragma once

// Nodes are eliminated by least degree, and each one's remaining neighbours are joined to each
// other. A road network or a grid gains few links that way, and then needs no search: see
// hierarchy.hpp.

#include <optional>
#include <vector>

#include "netfray/graph.hpp"

namespace netfray::paths {

/// On a graph whose components are smaller, a search is as quick.
inline constexpr Node kLeastEliminated = 256;

/// A node in the elimination forest. Its parent is the first of its remaining neighbours to go, and
/// all the others are its ancestors too.
struct TreePlace {
  Node depth = 0;
  Node end = 0;  ///< of its subtree
};

/// The nodes that have a link, numbered in preorder. Each component is one tree.
struct Elimination {
  std::vector<Node> names{};    ///< by number: the node of the graph
  std::vector<Node> numbers{};  ///< by node of the graph
  std::vector<TreePlace> at{};
  std::vector<Node> starts{0};  ///< each tree's root, and then the number of nodes
  Adjacency remaining{};        ///< the neighbours that each node had when it went
  Node height = 0;

  /// Calls visit(v to a, v to b, a to b), with places in `remaining`, for each two remaining
  /// neighbours of v. `scratch` has `height` zeros, before and after.
  template <class Visit>
  void for_each_triangle(Node v, std::vector<Count>& scratch, const Visit& visit) const {
    const Count* const offsets = remaining.offsets.data();
    const Node* const targets = remaining.targets.data();
    for (Count va = offsets[v]; va < offsets[v + 1]; ++va) scratch[at[targets[va]].depth] = va + 1;
    for (Count va = offsets[v]; va < offsets[v + 1]; ++va) {
      for (Count ab = offsets[targets[va]], end = offsets[targets[va] + 1]; ab < end; ++ab) {
        if (const Count vb = scratch[at[targets[ab]].depth]) visit(va, vb - 1, ab);
      }
    }
    for (const Node a : remaining.neighbours(v)) scratch[at[a].depth] = 0;
  }
};

/// `links` lists each from both ends, once. Gives up as soon as it is clear that more than `effort`
/// entries of rows would be read, at about a nanosecond each, or that too many links would be
/// added.
std::optional<Elimination> eliminate(const Adjacency& links, double effort, const Workers& workers);

}  // namespace netfray::paths
