#include "kernels/counts/union.cuh"
#include "kernels/disjoint_sets.cuh"
#include "kernels/primitives.cuh"

namespace netfray::gpu {

Buffer<Node> count_degrees(const Union& graph) {
  auto degrees = Buffer<Node>::zeros(graph.nodes);
  for_each_edge(graph, [degree = degrees.data()] __device__(Node u, Node v) {
    atomicAdd(degree + u, 1);
    atomicAdd(degree + v, 1);
  });
  return degrees;
}

Buffer<Node> joined_sets(const Union& graph) {
  Buffer<Node> parents = indices(graph.nodes);
  for_each_edge(graph,
                [parent = parents.data()] __device__(Node u, Node v) { join_sets(parent, u, v); });
  return parents;
}

ComponentLabels find_components(const Union& graph) {
  const Buffer<Node> parents = joined_sets(graph);
  ComponentLabels found{Buffer<Node>(graph.nodes), Buffer<Node>::zeros(graph.nodes)};
  // A thread owns a node. Lanes with one root add to its size together.
  for_each_in_warps(graph.nodes,
                    [nodes = graph.nodes, parent = parents.data(), root = found.root.data(),
                     size = found.size.data()] __device__(Count v) {
                      const Node top = v < nodes ? find_root(parent, v) : kNoNode;
                      const unsigned peers = __match_any_sync(kAllLanes, top);
                      if (v >= nodes) return;
                      root[v] = top;
                      if (lane_index() == lowest_bit(peers)) atomicAdd(size + top, __popc(peers));
                    });
  return found;
}

}  // namespace netfray::gpu
