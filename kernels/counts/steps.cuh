#pragma once

// Steps of jobs are cut from the graphs on the device, and laid side by side as one chunk.

#include "kernels/counts/union.cuh"
#include "kernels/graphs.cuh"

namespace netfray::gpu {

/// A job's graph and lives on the device. Null lives last throughout.
struct DeviceJob {
  Csr graph;
  const Step* node_life;
  const Step* edge_life;
  Stream sources;
};

struct DeviceJobs {
  std::vector<DeviceJob> jobs{};
  GraphBatch graphs;
  CsrArrays turned{};
  Buffer<Step> node_lives{};
  Buffer<Step> edge_lives{};
};

/// `by_degree` puts each edge in the row of its end of lower degree, which keeps all rows short.
DeviceJobs load_jobs(std::span<const Job> jobs, bool by_degree);

/// One step of one job. It keeps a number for every node and edge of its graph, present or not.
struct View : DeviceJob {
  Step step;
  Node first_node;  ///< in the chunk
  Count first_edge;
};

/// What is added up over a view as the stages go, and comes back with the next wait.
struct ViewTotals {
  Count nodes;
  Count edges;
  Count components;
  Count joined_pairs;
  Count giant;  ///< its size, above the complement of its root

  static constexpr Node kWords = 5;
  static constexpr Count standing(Node size, Node root) { return Count{size} << 32 | ~root; }
  constexpr Node giant_nodes() const { return giant >> 32; }
  constexpr Node giant_root() const { return ~static_cast<Node>(giant); }
};

struct Chunk {
  std::vector<View> views;
  Buffer<View> device_views{};
  Buffer<Node> view_of{};  ///< kNoNode for an absent node
  Union graph{};           ///< its edges ascend, and point as in the jobs' rows
  Buffer<ViewTotals> device_totals{};
  std::vector<ViewTotals> totals{};
  std::vector<StepCounts> counts{};
};

Chunk cut_chunk(std::vector<View> views);

/// The view in whose range a node of the chunk lies.
inline std::size_t view_index(const Chunk& chunk, Node node) {
  return std::ranges::upper_bound(chunk.views, node, {}, &View::first_node) - chunk.views.begin() -
         1;
}

// The stages that fill in a chunk's counts.

/// By node; what was not requested is empty.
struct Triangles {
  Buffer<Count> count{};
  Buffer<Wide> closeness{};  ///< inside the neighbourhood
};

/// The edges must ascend, and point so that they make no cycle. Closes the gaps of absent ones.
Triangles find_triangles(Union& graph, bool neighbourhoods, const CountContext& context);

void measure_degrees(Chunk& chunk, const Triangles& triangles);

/// The totals of components and, if requested, distances. Frees the chunk's edges to make room for
/// the search.
void measure_paths(Chunk& chunk, const Request& request, const CountContext& context);

/// Sets one field of the counts of each node of each view.
template <class T>
void store_per_node(Chunk& chunk, T NodeCounts::* field, const Buffer<T>& values) {
  const std::vector<T> host = values.to_host();
  for (std::size_t i = 0; i < chunk.counts.size(); ++i) {
    const View& view = chunk.views[i];
    chunk.counts[i].per_node.resize(view.graph.nodes);
    for (Node v = 0; v < view.graph.nodes; ++v)
      chunk.counts[i].per_node[v].*field = host[view.first_node + v];
  }
}

}  // namespace netfray::gpu
