#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "graph/disjoint_sets.hpp"

namespace netfray {

/// How many things an attack can remove.
inline Count item_count(const Graph& graph, bool links) {
  return links ? graph.edges.size() : graph.nodes;
}

/// A connected part of a graph, numbered afresh in the same order, with its weights, its directions
/// and the trips within it. Here an arc connects its ends both ways; graph/strong_components.hpp
/// has the other meaning.
struct Component {
  Graph graph{};
  std::vector<Count> items{};  ///< what its nodes, or its links, are in the graph it came from
};

/// Where an item of the graph is among the component's, which must hold it.
inline Count place_of(const Component& component, Count item) {
  return std::ranges::lower_bound(component.items, item) - component.items.begin();
}

/// The components with at least one link that are left without these nodes or links.
std::vector<Component> components_without(const Graph& graph, bool links,
                                          std::span<const Count> removed, const Workers& workers);

/// Of equal ones, that with the smallest node. It is empty if there are no links.
Component largest_component(const Graph& graph, const Workers& workers);

/// The components of an attacked graph while what was removed is put back (Newman and Ziff 2000).
class Regrowth {
 public:
  /// Starts from what all of `removed` leaves.
  Regrowth(const Graph& graph, bool links, std::span<const Count> removed, const Workers& workers);

  /// The nodes of the largest component.
  Node largest() const { return largest_; }

  /// Calls visit(root) for each component that an absent item touches, perhaps more than once.
  template <class Visit>
  void for_each_touched(Count item, Visit visit) {
    if (links_) {
      visit(root(graph_.edges[item].u));
      visit(root(graph_.edges[item].v));
      return;
    }
    visit(static_cast<Node>(item));
    for (const Node u : rows_.neighbours(item)) {
      if (present_[u]) visit(root(u));
    }
  }

  Node root(Node v) { return sets_.root(v); }
  Node size(Node root) const { return sets_.size(root); }

  bool has_edge(Count e) const {
    return links_ ? present_[e] : present_[graph_.edges[e].u] && present_[graph_.edges[e].v];
  }

  /// Returns the root of the item's component.
  Node put_back(Count item);

 private:
  Node join(Node a, Node b);

  const Graph& graph_;
  bool links_;
  Adjacency rows_;
  std::vector<bool> present_;  ///< by item
  DisjointSets sets_;
  Node largest_ = 0;
};

/// Entry k is the size of the largest component after k removals.
std::vector<Node> giant_sizes(const Graph& graph, bool links, std::span<const Count> order,
                              const Workers& workers);

}  // namespace netfray
