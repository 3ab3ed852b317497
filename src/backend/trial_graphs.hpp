#pragma once

// Inputs on which a GPU is checked and timed.

#include "backend/s1_links.hpp"

namespace netfray {

/// A small world with triangles and hubs, and about four edges to a node.
Graph trial_graph(Node nodes, const Workers& workers);

Graph with_trial_lengths(Graph graph);

HiddenSpace trial_space(Node nodes);

template <class Setup>
GraphHandle trial_links(const Backend& backend, const HiddenSpace& space) {
  return sample_links<Setup>(backend, space, {}, [&] { return 10.0 * space.kappa.size(); });
}

}  // namespace netfray
