// Boruvka's maximum spanning forest, where an edge weighs as many removals as it outlasts.

#include <bit>

#include "kernels/disjoint_sets.cuh"
#include "kernels/graphs.cuh"
#include "kernels/primitives.cuh"

namespace netfray::gpu {
namespace {

// For each node of the batch, its place in its removal order, counted from 1.
Buffer<Node> upload_lives(const GraphBatch& batch, std::span<const NodeRemovals> removals) {
  std::vector<Node> life(batch.nodes, kNoNode);
  for (std::size_t i = 0; i < removals.size(); ++i) {
    Node place = 0;
    for (const Count v : removals[i].order) life[batch.list[i].first_node + v] = ++place;
  }
  return Buffer<Node>(life);
}

// In a round, each tree first finds its longest-lived edge to another, then takes it. Only edges of
// equal life can close a cycle that way, so it does not matter which of them is refused.
Buffer<Edge> grow_forests(const GraphBatch& batch, const Buffer<Node>& lives) {
  const Buffer<Node> parents = indices(batch.nodes);
  auto offers = Buffer<unsigned long long>::zeros(batch.nodes);  // a life above an edge's number
  auto forests = Buffer<Edge>::zeros(batch.nodes);
  Node* const parent = parents.data();
  unsigned long long* const offer = offers.data();
  const Members members = batch.members();

  Node largest = 1;
  for (const Member& member : batch.list) largest = std::max(largest, member.csr.nodes);
  for (auto rounds = std::bit_width(largest) - 1; rounds > 0; --rounds) {  // each halves the trees
    for_each_edge(batch, [=, life = lives.data()] __device__(Node graph, Count e, Edge edge) {
      const Node u = find_root(parent, edge.u);
      const Node v = find_root(parent, edge.v);
      if (u == v) return;
      const Count own =
          Count{min(life[edge.u], life[edge.v])} << 32 | (e - members.all[graph].first_edge);
      if (own > offer[u]) atomicMax(offer + u, own);
      if (own > offer[v]) atomicMax(offer + v, own);
    });
    for_each(batch.nodes, [=, forest = forests.data()] __device__(Count v) {
      if (offer[v] == 0) return;
      const Member& member = members.all[members.of_node(v)];
      const Edge edge = member.csr.edge(static_cast<Node>(std::exchange(offer[v], 0)));
      const Node hung = join_sets(parent, member.first_node + edge.u, member.first_node + edge.v);
      if (hung != kNoNode) forest[hung] = edge;
    });
  }
  return forests;
}

}  // namespace

std::vector<std::vector<Edge>> lasting_forests(int device, std::span<const NodeRemovals> removals) {
  std::vector<GraphHandle> graphs(removals.size());
  std::ranges::transform(removals, graphs.begin(), &NodeRemovals::graph);
  auto forests = on_device(device, [&] {
    const GraphBatch batch(graphs);
    return download_by_graph(batch, grow_forests(batch, upload_lives(batch, removals)));
  });
  for (const std::vector<Edge>& forest : forests) {
    if (std::ranges::any_of(forest, [&](Edge e) { return e.u > e.v || e.v >= forest.size(); }))
      throw GpuFault("a spanning forest has an edge that its graph cannot have");
  }
  return forests;
}

}  // namespace netfray::gpu
