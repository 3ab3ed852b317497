#pragma once

#include <cstdint>
#include <vector>

#include "netfray/graph.hpp"

namespace netfray {

using Step = std::uint32_t;

/// Nested subgraphs of one graph: the steps of an attack, or its degree thresholds. A node or an
/// edge of life k is present in steps 0 to k - 1, an edge only while both its ends are. Lives run
/// from 0 to `steps`; an empty list keeps everything throughout.
struct Sequence {
  Step steps = 1;
  std::vector<Step> node_life{};
  std::vector<Step> edge_life{};  ///< in the order of Graph::edges
};

/// One step, as a graph whose nodes keep their numbers.
Graph graph_at(const Graph& graph, const Sequence& sequence, Step step = 0);

/// The single step that lacks these nodes, or these positions in Graph::edges.
Sequence without(const Graph& graph, bool links, std::span<const Count> items);

/// Throws std::invalid_argument unless it suits a graph of this size.
void check_sequence(const Sequence& sequence, Node nodes, Count edges);

}  // namespace netfray
