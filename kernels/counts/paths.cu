// Components and distances of the views of a chunk.

#include "core/random.hpp"
#include "kernels/counts/search.cuh"
#include "kernels/counts/selection.cuh"
#include "kernels/counts/steps.cuh"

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
void measure_pairs(Chunk& chunk, Layout layout, const CountContext& context) {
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
  const Count likely = std::min(histograms.size(), kLikelyDistances * chunk.views.size());
  const auto counter_at = [=] __device__(Count i) { return Counter{i, pairs[i]}; };
  for (const Counter& counter : gather_to_host<Counter>(used, likely, counter_at)) {
    if (counter.slot >= chunk.graph.nodes) throw GpuFault("a distance is longer than its graph");
    const std::size_t view = view_index(chunk, counter.slot);
    const Node giant_nodes = chunk.totals[view].giant_nodes();
    const Count slot = counter.slot - chunk.views[view].first_node;
    const bool giant = slot < giant_nodes;
    StepCounts& step = chunk.counts[view];
    std::vector<Count>& list = giant ? step.giant_pairs : step.other_pairs;
    list.resize(giant ? slot : slot - giant_nodes);
    list.push_back(counter.pairs);
  }
}

// Leaves each component with the `sources` nodes of smallest (key, node), in that order.
void choose_sources(const Chunk& chunk, Node sources, Layout& layout) {
  const Positions all = layout.positions();
  const auto node_of = [=] __device__(Node p) -> Count { return all.origin[p]; };
  const auto key_of = [=, view_of = chunk.view_of.data(),
                       views = chunk.device_views.data()] __device__(Node p) -> Count {
    const View& view = views[view_of[all.origin[p]]];
    return random_key(view.sources, all.origin[p] - view.first_node);
  };
  const auto component_of = [=] __device__(Node p) -> Count { return all.component_of[p]; };
  Buffer<Node> sorted = indices(layout.nodes);
  sort_by(sorted, node_of, chunk.graph.nodes);
  sort_by(sorted, key_of, ~Count{0});
  sort_by(sorted, component_of, layout.components.size() - 1);
  for_each(layout.nodes, [=, position = sorted.data()] __device__(Count p) {
    ComponentRange& component = all.component_at(p);
    all.order[p] = position[p] - component.first;
    if (p != component.first) return;
    component.sources = sources;
    component.slot = all.component_of[p] * sources;
  });
}

void measure_samples(Chunk& chunk, Layout layout, Node sources, const CountContext& context) {
  if (layout.nodes == 0) return;
  choose_sources(chunk, sources, layout);
  const auto sums = Buffer<SourceSums>::zeros(layout.components.size() * sources);
  search(layout, {.sums = sums.data()}, context);
  const std::vector<SourceSums> all = sums.to_host();
  for (const ComponentRange& component : layout.components.to_host()) {
    const std::size_t view = view_index(chunk, component.root);
    const auto own = std::span(all).subspan(component.slot, sources);
    chunk.counts[view].samples.push_back(
        {component.root - chunk.views[view].first_node, component.size, {own.begin(), own.end()}});
  }
}

void measure_nodes(Chunk& chunk, const ComponentLabels& labels, const CountContext& context) {
  const Buffer<Node> names(chunk.graph.nodes);
  for_each(names.size(),
           [name = names.data(), root = labels.root.data(), view_of = chunk.view_of.data(),
            views = chunk.device_views.data()] __device__(Count v) {
             name[v] = view_of[v] == kNoNode ? 0 : root[v] - views[view_of[v]].first_node;
           });
  store_per_node(chunk, &NodeCounts::component, names);

  Layout layout = lay_out(chunk.graph, labels, {}, context.limits);
  const auto sums = Buffer<SourceSums>::zeros(layout.nodes);
  search(layout, {.sums = sums.data()}, context);
  const auto closeness = Buffer<Wide>::zeros(chunk.graph.nodes);
  for_each(layout.nodes, [sum = sums.data(), own = closeness.data(),
                          all = layout.positions()] __device__(Count p) {
    own[all.origin[all.component_at(p).first + all.order[p]]] = sum[p].closeness;
  });
  store_per_node(chunk, &NodeCounts::closeness, closeness);
}

}  // namespace

void measure_paths(Chunk& chunk, const Request& request, const CountContext& context) {
  const ComponentLabels labels = find_components(chunk.graph);
  add_up_components(chunk, labels);
  if (!request.distances) return;
  if (request.per_node) measure_nodes(chunk, labels, context);

  const bool sampling =
      request.sources != 0 && std::ranges::any_of(chunk.views, [&](const View& view) {
        return view.graph.nodes > request.sources;
      });
  const LayoutRule exact{.most_size = sampling ? request.sources : kMaxNodes, .fold_leaves = true};
  Layout layout = lay_out(chunk.graph, labels, exact, context.limits);
  if (!sampling) chunk.graph.edges = {};
  measure_pairs(chunk, std::move(layout), context);
  if (!sampling) return;
  layout = lay_out(chunk.graph, labels, {.least_size = request.sources + 1}, context.limits);
  chunk.graph.edges = {};
  measure_samples(chunk, std::move(layout), request.sources, context);
}

}  // namespace netfray::gpu
