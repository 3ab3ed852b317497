#pragma once

// The stages that fill in the counts of a chunk's views.

#include "kernels/counts/steps.cuh"

namespace netfray::gpu {

/// The counts of each view.
using ChunkCounts = std::span<StepCounts>;

/// By node; what was not requested is empty.
struct Triangles {
  Buffer<Count> count{};
  Buffer<Wide> closeness{};  ///< inside the neighbourhood
};

/// The edges must ascend, and point so that they make no cycle. Closes the gaps of absent ones.
Triangles find_triangles(Union& graph, bool neighbourhoods, const CountContext& context);

void measure_degrees(const Chunk& chunk, const Triangles& triangles, ChunkCounts counts);

/// The totals of components and, if requested, distances. Frees the chunk's edges to make room for
/// the search.
void measure_paths(Chunk& chunk, const Request& request, const CountContext& context,
                   ChunkCounts counts);

/// Calls store(counts of a node, its value) for each node of each view.
template <class T, class Store>
void store_per_node(const Chunk& chunk, const Buffer<T>& values, ChunkCounts counts, Store store) {
  const std::vector<T> host = values.to_host();
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const View& view = chunk.views[i];
    counts[i].per_node.resize(view.graph.nodes);
    for (Node v = 0; v < view.graph.nodes; ++v)
      store(counts[i].per_node[v], host[view.first_node + v]);
  }
}

}  // namespace netfray::gpu
