// Components and distances of the views of a chunk.

#include <bit>

#include "core/random.hpp"
#include "kernels/counts/measures.cuh"
#include "kernels/counts/search.cuh"
#include "kernels/counts/selection.cuh"

namespace netfray::gpu {
namespace {

// Queues the download of the chunk's totals, which are then whole.
void add_up_components(Chunk& chunk, const ComponentLabels& labels) {
  for_each_in_warps(chunk.graph.nodes, [nodes = chunk.graph.nodes, view_of = chunk.view_of.data(),
                                        sizes = labels.size.data(),
                                        totals = chunk.device_totals.data()] __device__(Count v) {
    const Node view = v < nodes && sizes[v] != 0 ? view_of[v] : kNoNode;
    const Count size = view != kNoNode ? sizes[v] : 0;
    warp_add_each(&totals->components, view * ViewTotals::kWords, size != 0 ? 1 : 0);
    warp_add_each(&totals->joined_pairs, view * ViewTotals::kWords, size * (size - 1));
    if (view == kNoNode) return;
    if (const Count own = ViewTotals::standing(size, v); own > totals[view].giant)
      atomicMax(reinterpret_cast<unsigned long long*>(&totals[view].giant), own);
  });
  chunk.device_totals.download_later(chunk.totals);
}

struct Counter {
  Count slot;
  Count pairs;
};

// Distances are shorter than components, so one counter for each node is enough: a view's first
// ones are for its giant, and the rest for its other components.
void measure_pairs(const Chunk& chunk, Layout layout, const CountContext& context,
                   ChunkCounts counts) {
  if (layout.nodes == 0) return;
  for_each(
      layout.components.size(),
      [components = layout.components.data(), view_of = chunk.view_of.data(),
       views = chunk.device_views.data(), totals = chunk.device_totals.data()] __device__(Count i) {
        const Node view = view_of[components[i].root];
        const bool giant = components[i].root == totals[view].giant_root();
        components[i].slot = views[view].first_node + (giant ? 0 : totals[view].giant_nodes());
      });
  const auto histograms = Buffer<Count>::zeros(chunk.graph.nodes);
  Count* const pairs = histograms.data();
  search(layout, {.pairs = pairs}, context);

  const Selection used =
      select(histograms.size(), [=] __device__(Count i) { return pairs[i] != 0; });
  constexpr Count kLikelyDistances = 64;
  for (const Counter& counter :
       gather_to_host<Counter>(used, std::min(histograms.size(), kLikelyDistances * counts.size()),
                               [=] __device__(Count i) { return Counter{i, pairs[i]}; })) {
    if (counter.slot >= chunk.graph.nodes) throw GpuFault("a distance is longer than its graph");
    const std::size_t view = view_index(chunk, counter.slot);
    const Node giant_nodes = chunk.totals[view].giant_nodes();
    const Count slot = counter.slot - chunk.views[view].first_node;
    const bool giant = slot < giant_nodes;
    std::vector<Count>& list = giant ? counts[view].giant_pairs : counts[view].other_pairs;
    list.resize(giant ? slot : slot - giant_nodes);
    list.push_back(counter.pairs);
  }
}

// A stable sort by the __device__ lambda key_of(item), which is at most `bound`.
template <class Key>
void sort_by(Buffer<Node>& items, Key key_of, Count bound) {
  Buffer<Count> keys(items.size());
  for_each(items.size(), [=, key = keys.data(), item = items.data()] __device__(Count i) {
    key[i] = key_of(item[i]);
  });
  sort(keys, items, static_cast<int>(std::bit_width(bound)));
}

// Leaves each component with the `sources` nodes of smallest (key, node), in that order.
void choose_sources(const Chunk& chunk, Node sources, Layout& layout) {
  Buffer<Node> positions(layout.nodes);
  const Node* const origin = layout.origin.data();
  const Node* const component_of = layout.component_of.data();
  for_each(layout.nodes, [position = positions.data()] __device__(Count p) { position[p] = p; });
  sort_by(positions, [=] __device__(Node p) -> Count { return origin[p]; }, chunk.graph.nodes);
  sort_by(
      positions,
      [=, view_of = chunk.view_of.data(),
       views = chunk.device_views.data()] __device__(Node p) -> Count {
        const View& view = views[view_of[origin[p]]];
        return random_key(view.sources, origin[p] - view.first_node);
      },
      ~Count{0});
  sort_by(
      positions, [=] __device__(Node p) -> Count { return component_of[p]; },
      layout.components.size() - 1);
  for_each(layout.nodes, [=, position = positions.data(), components = layout.components.data(),
                          order = layout.order.data()] __device__(Count p) {
    ComponentRange& component = components[component_of[p]];
    order[p] = position[p] - component.first;
    if (p != component.first) return;
    component.sources = sources;
    component.slot = component_of[p] * sources;
  });
}

void measure_samples(const Chunk& chunk, Layout layout, Node sources, const CountContext& context,
                     ChunkCounts counts) {
  if (layout.nodes == 0) return;
  choose_sources(chunk, sources, layout);
  const auto sums = Buffer<SourceSums>::zeros(layout.components.size() * sources);
  search(layout, {.sums = sums.data()}, context);
  const std::vector<SourceSums> all = sums.to_host();
  for (const ComponentRange& component : layout.components.to_host()) {
    const std::size_t view = view_index(chunk, component.root);
    const auto own = std::span(all).subspan(component.slot, sources);
    counts[view].samples.push_back(
        {component.root - chunk.views[view].first_node, component.size, {own.begin(), own.end()}});
  }
}

void measure_nodes(const Chunk& chunk, const ComponentLabels& labels, const CountContext& context,
                   ChunkCounts counts) {
  const Buffer<Node> names(chunk.graph.nodes);
  for_each(names.size(),
           [name = names.data(), root = labels.root.data(), view_of = chunk.view_of.data(),
            views = chunk.device_views.data()] __device__(Count v) {
             name[v] = view_of[v] == kNoNode ? 0 : root[v] - views[view_of[v]].first_node;
           });
  store_per_node(chunk, names, counts, [](NodeCounts& node, Node name) { node.component = name; });

  Layout layout = lay_out(chunk.graph, labels, {}, context.limits);
  const auto sums = Buffer<SourceSums>::zeros(layout.nodes);
  search(layout, {.sums = sums.data()}, context);
  const auto closeness = Buffer<Wide>::zeros(chunk.graph.nodes);
  for_each(layout.nodes, [sum = sums.data(), own = closeness.data(), origin = layout.origin.data(),
                          order = layout.order.data(), components = layout.components.data(),
                          component_of = layout.component_of.data()] __device__(Count p) {
    own[origin[components[component_of[p]].first + order[p]]] = sum[p].closeness;
  });
  store_per_node(chunk, closeness, counts,
                 [](NodeCounts& node, Wide sum) { node.closeness = sum; });
}

}  // namespace

void measure_paths(Chunk& chunk, const Request& request, const CountContext& context,
                   ChunkCounts counts) {
  const ComponentLabels labels = find_components(chunk.graph);
  add_up_components(chunk, labels);
  if (!request.distances) return;
  if (request.per_node) measure_nodes(chunk, labels, context, counts);

  const bool sampling =
      request.sources != 0 && std::ranges::any_of(chunk.views, [&](const View& view) {
        return view.graph.nodes > request.sources;
      });
  const LayoutRule exact{.most_size = sampling ? request.sources : kMaxNodes, .fold_leaves = true};
  Layout layout = lay_out(chunk.graph, labels, exact, context.limits);
  if (!sampling) chunk.graph.edges = {};
  measure_pairs(chunk, std::move(layout), context, counts);
  if (!sampling) return;
  layout = lay_out(chunk.graph, labels, {.least_size = request.sources + 1}, context.limits);
  chunk.graph.edges = {};
  measure_samples(chunk, std::move(layout), request.sources, context, counts);
}

}  // namespace netfray::gpu
