#include "kernels/counts/union.cuh"
#include "kernels/disjoint_sets.cuh"

namespace netfray::gpu {
namespace {

// A thread owns a node. Lanes with one root add to its size together.
__global__ void name_components(Node nodes, Node* parent, Node* root, Node* size) {
  const Count v = thread_index();
  const Node top = v < nodes ? find_root(parent, v) : kNoNode;
  const unsigned peers = __match_any_sync(kAllLanes, top);
  if (v >= nodes) return;
  root[v] = top;
  if (lane_index() == lowest_bit(peers)) atomicAdd(size + top, __popc(peers));
}

}  // namespace

Buffer<Node> count_degrees(const Union& graph) {
  auto degrees = Buffer<Node>::zeros(graph.nodes);
  for_each_edge(graph, [degree = degrees.data()] __device__(Node u, Node v) {
    atomicAdd(degree + u, 1);
    atomicAdd(degree + v, 1);
  });
  return degrees;
}

ComponentLabels find_components(const Union& graph) {
  const Buffer<Node> parents(graph.nodes);
  for_each(graph.nodes, [parent = parents.data()] __device__(Count v) { parent[v] = v; });
  for_each_edge(graph,
                [parent = parents.data()] __device__(Node u, Node v) { join_sets(parent, u, v); });
  ComponentLabels found{Buffer<Node>(graph.nodes), Buffer<Node>::zeros(graph.nodes)};
  launch(name_components, {dim3(divide_up(graph.nodes, kBlock))}, graph.nodes, parents.data(),
         found.root.data(), found.size.data());
  return found;
}

}  // namespace netfray::gpu
