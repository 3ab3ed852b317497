#pragma once

// Inputs on which a GPU is checked and timed, and the check.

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

/// Runs each family of kernels on a tiny graph, through the calls that real work makes. Throws
/// GpuFault at the first answer that is not the CPU's.
void check_against_cpu(int device);

}  // namespace netfray
