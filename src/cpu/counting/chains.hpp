#pragma once

#include <optional>

#include "compute/hierarchy.hpp"
#include "cpu/counting/search.hpp"

namespace netfray::cpu::counting {

/// A path between two junctions, along nodes that have two neighbours.
struct Chain {
  Node from;
  Node to;
  Node length;
};

/// A component that is mostly chains, as roads are.
struct Chains {
  Node nodes;
  paths::Hierarchy junctions;
  std::vector<Chain> chains;  ///< those with a node inside, by the numbers of the hierarchy
};

/// Nothing if a search would be as quick. `depth` is that of a search from one member, and `labels`
/// is as for lay_out().
std::optional<Chains> find_chains(const Adjacency& graph, std::span<const Node> members, Node depth,
                                  std::span<Node> labels, const Workers& workers);

/// `weight` is its share of the progress.
Pairs count_pairs(const Chains& component, const ThreadSlots& slots, double weight);

}  // namespace netfray::cpu::counting
