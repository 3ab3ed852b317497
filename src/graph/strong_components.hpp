#pragma once

// In a strongly connected component, each node has a path to every other.

#include "netfray/graph.hpp"

namespace netfray {

/// For each node, the smallest node of its component (Tarjan 1972). A row holds the arcs out.
std::vector<Node> strong_components(const Adjacency& rows, const Workers& workers);

/// Entry k is the size of a directed graph's largest component after k removals. Takes time in
/// arcs times the logarithm of the removals.
std::vector<Node> strong_giant_sizes(const Graph& graph, bool links, std::span<const Count> order,
                                     const Workers& workers);

}  // namespace netfray
