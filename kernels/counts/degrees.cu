#include "kernels/counts/selection.cuh"
#include "kernels/counts/steps.cuh"

namespace netfray::gpu {
namespace {

Buffer<Count> sum_neighbour_degrees(const Union& graph) {
  auto sums = Buffer<Count>::zeros(graph.nodes);
  for_each_edge(graph,
                [degree = graph.degree.data(), sum = sums.data()] __device__(Node u, Node v) {
                  atomic_add(sum + u, degree[v]);
                  atomic_add(sum + v, degree[u]);
                });
  return sums;
}

}  // namespace

// A degree is below the number of nodes, so a view's class of degree k can borrow the number of its
// node k. The classes come back under those numbers.
void measure_degrees(Chunk& chunk, const Triangles& triangles) {
  const Node nodes = chunk.graph.nodes;
  const auto class_of = [view_of = chunk.view_of.data(), views = chunk.device_views.data(),
                         degree = chunk.graph.degree.data()] __device__(Count v) -> Node {
    return view_of[v] == kNoNode ? kNoNode : views[view_of[v]].first_node + degree[v];
  };
  const auto flags = Buffer<bool>::zeros(nodes);
  bool* const occurs = flags.data();
  for_each(nodes, [=] __device__(Count v) {
    if (const Node number = class_of(v); number != kNoNode && !occurs[number])
      occurs[number] = true;
  });
  const Selection occurring = select(nodes, [=] __device__(Count i) { return occurs[i]; });

  const auto classes = Buffer<DegreeClass>::zeros(occurring.read_size());
  const Buffer<Count> neighbour_degrees = sum_neighbour_degrees(chunk.graph);
  for_each(nodes, [=, ranks = occurring.ranks(), all = classes.data(),
                   around = neighbour_degrees.data(), corners = triangles.count.data(),
                   closeness = triangles.closeness.data()] __device__(Count v) {
    const Node number = class_of(v);
    if (number == kNoNode) return;
    DegreeClass& sums = all[ranks.rank(number)];
    if (atomicAdd(&sums.nodes, 1) == 0) sums.degree = number;
    atomic_add(&sums.neighbour_degrees, around[v]);
    if (corners == nullptr || corners[v] == 0) return;
    atomic_add(&sums.triangles, corners[v]);
    if (closeness != nullptr) atomic_add(&sums.neighbour_closeness, closeness[v]);
  });
  for (DegreeClass sums : classes.to_host()) {
    const std::size_t view = view_index(chunk, sums.degree);
    sums.degree -= chunk.views[view].first_node;
    chunk.counts[view].degrees.push_back(sums);
  }
}

}  // namespace netfray::gpu
