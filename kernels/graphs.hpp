#pragma once

// Questions about graphs that lie on a device. Each call takes a batch of them.

#include <span>
#include <vector>

#include "netfray/graph_handle.hpp"

namespace netfray::gpu {

/// The device that holds the graph.
int device_of(const GraphHandle& graph);

/// Gives each graph its copy on the host, unless it has one.
void download(int device, const Workers& workers, std::span<const GraphHandle> graphs);

std::vector<std::vector<Node>> degrees(int device, std::span<const GraphHandle> graphs);

struct NodeRemovals {
  GraphHandle graph;
  std::span<const Count> order;
};

/// Spanning forests whose edges outlast all others between the same components. The graphs have
/// fewer than 2^32 edges each. A node without an edge of its own stands as a loop.
std::vector<std::vector<Edge>> lasting_forests(int device, std::span<const NodeRemovals> removals);

}  // namespace netfray::gpu
