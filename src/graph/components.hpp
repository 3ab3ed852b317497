#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "netfray/graph.hpp"

namespace netfray {

/// How many things an attack can remove.
inline Count item_count(const Graph& graph, bool links) {
  return links ? graph.edges.size() : graph.nodes;
}

/// A connected part of a graph, numbered afresh in the same order, with its weights.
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

}  // namespace netfray
