#pragma once

// Many small graphs side by side make one large one, so that a launch covers them all. The steps of
// sequences are measured that way, and so are the neighbourhoods of their nodes.

#include "kernels/gpu.hpp"
#include "kernels/warp.cuh"

namespace netfray::gpu {

/// Stands in the place of an absent edge, so that the host need not ask how many are left.
inline constexpr Edge kNoEdge{kNoNode, kNoNode};

struct Union {
  Node nodes = 0;
  Buffer<Edge> edges{};  ///< each once
  Buffer<Node> degree{};
};

/// Runs the __device__ lambda body(u, v) for each edge that is present.
template <class Body>
void for_each_edge(const Union& graph, Body body) {
  for_each(graph.edges.size(), [body, edges = graph.edges.data()] __device__(Count e) {
    if (const auto [u, v] = edges[e]; u != kNoNode) body(u, v);
  });
}

Buffer<Node> count_degrees(const Union& graph);

/// Parents in which find_root() gives the smallest node of each component.
Buffer<Node> joined_sets(const Union& graph);

struct ComponentLabels {
  Buffer<Node> root;  ///< the smallest node of each node's component
  Buffer<Node> size;  ///< at a root; 0 elsewhere
};

ComponentLabels find_components(const Union& graph);

/// What every stage of one call needs.
struct CountContext {
  const Workers& workers;
  Limits limits;
  Share share{};
  /// Told of the pairs of nodes that have just been searched.
  std::function<void(double)> searched = [](double) {};
};

}  // namespace netfray::gpu
