#pragma once

// Inputs on which a GPU is checked and timed.

#include "netfray/graph.hpp"
#include "netfray/hidden_space.hpp"

namespace netfray {

/// A small world with triangles and hubs, and about four edges to a node.
Graph trial_graph(Node nodes, const Workers& workers);

Graph with_trial_lengths(Graph graph);

/// A circle whose nodes have about eight links each.
HiddenSpace trial_space(Node nodes);

}  // namespace netfray
