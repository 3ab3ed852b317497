// Triangles, and the neighbourhood graphs whose edges they are.
//
// Edge e has two ends: 2e stands for its head as a neighbour of its tail, and 2e + 1 for the
// reverse. The ends that lie in a triangle are the nodes of the neighbourhoods.

#include "kernels/counts/search.cuh"
#include "kernels/counts/selection.cuh"
#include "kernels/counts/steps.cuh"

namespace netfray::gpu {
namespace {

constexpr Count kBytesPerInnerEdge = 256;  // with the two nodes that it may bring

struct Oriented {
  const Edge* edges;
  Count count;
  const Count* offsets;

  // Calls visit(a to c, b to c) for each node c that both ends of the edge from a to b point to.
  template <class Visit>
  __device__ void each_triangle(Edge edge, Visit visit) const {
    Count i = offsets[edge.u];
    Count j = offsets[edge.v];
    const Count i_end = offsets[edge.u + 1];
    const Count j_end = offsets[edge.v + 1];
    while (i < i_end && j < j_end) {
      const Node x = edges[i].v;
      const Node y = edges[j].v;
      if (x == y) visit(i, j);
      i += x <= y ? 1 : 0;
      j += y <= x ? 1 : 0;
    }
  }
  __device__ Node centre(Count end) const {
    return end % 2 == 0 ? edges[end / 2].u : edges[end / 2].v;
  }
};

// A thread owns an edge, and the triangles in which it joins the first corner to the second.
__global__ void count_triangles(Oriented graph, Count* triangles, bool* in_triangle) {
  const Count e = thread_index();
  if (e >= graph.count) return;
  const Edge edge = graph.edges[e];
  Count found = 0;
  graph.each_triangle(edge, [&](Count i, Count j) {
    ++found;
    atomic_add(triangles + graph.edges[i].v, 1);
    if (in_triangle != nullptr) in_triangle[e] = in_triangle[i] = in_triangle[j] = true;
  });
  if (found == 0) return;
  atomic_add(triangles + edge.u, found);
  atomic_add(triangles + edge.v, found);
}

struct Centres {
  Node begin;
  Node end;
  Count inner_edges;

  __device__ bool has(Node v) const { return v >= begin && v < end; }
};

// A thread owns an edge, as above. Each corner that is a centre gets the opposite side as an edge,
// in its own range of the list, which `next` steps through.
__global__ void list_inner_edges(Oriented graph, Centres centres, Ranks ends, Count* next,
                                 Count first, Edge* inner) {
  const Count e = thread_index();
  if (e >= graph.count) return;
  const Edge edge = graph.edges[e];
  const auto add = [&](Node centre, Count from, Count to) {
    if (!centres.has(centre)) return;
    inner[atomic_add(next + centre, 1) - first] = {static_cast<Node>(ends.rank(from)),
                                                   static_cast<Node>(ends.rank(to))};
  };
  graph.each_triangle(edge, [&](Count i, Count j) {
    add(edge.u, 2 * e, 2 * i);
    add(edge.v, 2 * e + 1, 2 * j);
    add(graph.edges[i].v, 2 * i + 1, 2 * j + 1);
  });
}

// As many centres as have at most `budget` triangles, and at least one.
Centres take_centres(const Buffer<Count>& before, Node begin, Count budget) {
  const Buffer<Centres> taken(1);
  for_each(1, [=, left = before.size() - begin, sum = before.data() + begin,
               centres = taken.data()] __device__(Count) {
    const Node count = max(last_at_most(left, sum[0] + budget, [&](Node k) { return sum[k]; }), 1U);
    *centres = {begin, begin + count, sum[count] - sum[0]};
  });
  return read(taken.data());
}

// Adds to each centre the closeness inside its neighbourhood.
void add_closeness(Union inner, Oriented graph, Ranks ends, Wide* closeness,
                   const CountContext& context) {
  inner.degree = count_degrees(inner);
  Layout layout = lay_out(inner, find_components(inner), {.fold_leaves = true}, context.limits);
  const auto centres = Buffer<Node>(inner.nodes);
  for_each(2 * graph.count, [=, centre = centres.data()] __device__(Count end) {
    if (ends.has(end)) centre[ends.rank(end)] = graph.centre(end);
  });
  inner = {};

  // Leaves add up to 2 to a distance, so a component needs that many more counters than it has
  // nodes.
  const Count count = layout.components.size();
  ComponentRange* const components = layout.components.data();
  for_each(count, [=] __device__(Count i) { components[i].slot += 2 * i; });
  const auto histograms = Buffer<Count>::zeros(layout.nodes + 2 * count);
  search(layout, {.pairs = histograms.data()}, context);
  for_each(count, [=, pairs = histograms.data(), centre = centres.data()] __device__(Count i) {
    const ComponentRange component = components[i];
    Wide sum = 0;
    for (Node d = 1; d < component.nodes + 2 && pairs[component.slot + d] != 0; ++d)
      sum += Wide{fixed_inverse(d)} * pairs[component.slot + d];
    atomic_add(closeness + centre[component.root], sum);
  });
}

// The neighbourhoods hold three edges for each triangle, so they are taken a few at a time.
Buffer<Wide> neighbourhood_closeness(Oriented graph, const Buffer<Count>& triangles,
                                     const bool* in_triangle, const CountContext& context) {
  const Node nodes = triangles.size();
  auto closeness = Buffer<Wide>::zeros(nodes);
  Buffer<Count> before(Count{nodes} + 1);
  for_each(before.size(), [=, count = triangles.data(), sum = before.data()] __device__(Count v) {
    sum[v] = v < nodes ? count[v] : 0;
  });
  exclusive_scan(before);
  const Count total = read(before.data() + nodes);
  const Count budget =
      std::min(context.limits.neighbourhood_edges, usable_memory() / 2 / kBytesPerInnerEdge);
  const CountContext whole{context.workers, context.limits};  // every share has all of this
  for (Count done = 0, begin = 0; done < total;) {
    context.workers.throw_if_stopped();
    const Centres centres = take_centres(before, begin, budget);
    const Selection ends = select(2 * graph.count, [=] __device__(Count end) {
      return in_triangle[end / 2] && centres.has(graph.centre(end));
    });
    Union inner{static_cast<Node>(ends.read_size()), Buffer<Edge>(centres.inner_edges)};
    launch(list_inner_edges, {dim3(divide_up(graph.count, kBlock))}, graph, centres, ends.ranks(),
           before.data(), done, inner.edges.data());
    add_closeness(std::move(inner), graph, ends.ranks(), closeness.data(), whole);
    done += centres.inner_edges;
    begin = centres.end;
  }
  return closeness;
}

void close_gaps(Buffer<Edge>& edges) {
  const Edge* const edge = edges.data();
  const Selection present =
      select(edges.size(), [=] __device__(Count e) { return edge[e].u != kNoNode; });
  if (const Count size = present.read_size(); size < edges.size())
    edges = gather<Edge>(present, size, [=] __device__(Count e) { return edge[e]; });
}

}  // namespace

Triangles find_triangles(Union& graph, bool neighbourhoods, const CountContext& context) {
  close_gaps(graph.edges);
  auto offsets = Buffer<Count>::zeros(Count{graph.nodes} + 1);
  for_each(graph.edges.size(), [edges = graph.edges.data(), length = offsets.data()] __device__(
                                   Count e) { atomic_add(length + edges[e].u, 1); });
  exclusive_scan(offsets);
  const Oriented oriented{graph.edges.data(), graph.edges.size(), offsets.data()};

  Triangles found{Buffer<Count>::zeros(graph.nodes)};
  const auto in_triangle = Buffer<bool>::zeros(neighbourhoods ? oriented.count : 0);
  launch(count_triangles, {dim3(divide_up(oriented.count, kBlock))}, oriented, found.count.data(),
         in_triangle.data());
  if (neighbourhoods)
    found.closeness = neighbourhood_closeness(oriented, found.count, in_triangle.data(), context);
  return found;
}

}  // namespace netfray::gpu
