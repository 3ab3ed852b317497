#include "kernels/counts/bits.cuh"
#include "kernels/counts/search.cuh"

namespace netfray::gpu {
namespace {

// A thread owns one source of a tiny component, whose sets of nodes are single words.
__global__ void search_words(Positions all, const Count* neighbours, SearchSums results) {
  const Count p = thread_index();
  const ComponentRange component = p < all.count ? all.component_at(p) : ComponentRange{};
  const bool is_source = component.size <= kTinyNodes && p - component.first < component.sources;
  Count frontier = is_source ? Count{1} << all.order[p] : 0;
  Count seen = frontier;
  SourceSums sums;
  for (Node level = 1; __any_sync(kAllLanes, frontier != 0) != 0; ++level) {
    Count reached = 0;
    for (; frontier != 0; frontier &= frontier - 1)
      reached |= neighbours[component.first + __ffsll(static_cast<long long>(frontier)) - 1];
    frontier = reached & ~seen;
    seen |= reached;
    if (results.pairs != nullptr) {
      warp_add_each(results.pairs + level, component.slot, __popcll(frontier));
    } else {
      add_level(sums, level, __popcll(frontier));
    }
  }
  if (is_source && results.sums != nullptr)
    results.sums[component.slot + p - component.first] = sums;
}

// The pairs that a node's leaves make with it and with each other.
void add_leaf_pairs(const Layout& layout, Count* pairs) {
  for_each_in_warps(layout.nodes, [=, all = layout.positions(),
                                   folded = layout.leaves.data()] __device__(Count p) {
    const Count leaves = p < all.count ? folded[p] : 0;
    const Node slot = leaves != 0 ? all.component_at(p).slot : 0;
    warp_add_each(pairs + 1, slot, 2 * leaves);
    warp_add_each(pairs + 2, slot, leaves * (leaves - 1));
  });
}

// A run of whole batches. The components' sizes rotate the parts, so that small components spread
// over them.
SourceRange share_of(const ComponentRange& component, Share share) {
  const Count batches = divide_up(component.sources, kSweepSources);
  const Count part = (Count{share.part} + component.size) % share.parts;
  const auto start = [&](Count k) {
    return static_cast<Node>(
        std::min<Count>(batches * k / share.parts * kSweepSources, component.sources));
  };
  return {component, start(part), start(part + 1)};
}

void search_tiny(const Layout& layout, SearchSums results) {
  const Buffer<Count> neighbours(layout.nodes);
  for_each(layout.nodes, [graph = layout.view(), all = layout.positions(),
                          words = neighbours.data()] __device__(Count p) {
    if (all.component_at(p).size > kTinyNodes) return;
    Count word = 0;
    for (Count a = graph.offsets[p]; a < graph.offsets[p + 1]; ++a)
      word |= Count{1} << graph.targets[a];
    words[p] = word;
  });
  launch(search_words, {dim3(divide_up(layout.nodes, kBlock))}, layout.positions(),
         neighbours.data(), results);
}

}  // namespace

void search(Layout& layout, SearchSums results, const CountContext& context) {
  if (layout.nodes == 0) return;
  const std::vector<ComponentRange> components = larger_components(layout);
  if (context.share.part == 0) {  // these cost no more than the layout, which every part makes
    if (components.size() < layout.components.size()) search_tiny(layout, results);
    if (results.pairs != nullptr) add_leaf_pairs(layout, results.pairs);
  }
  const Count room = resident_room(context.limits);
  std::vector<ComponentRange> ordered;
  std::vector<SourceRange> resident;
  std::vector<SourceRange> swept;
  for (const ComponentRange& component : components) {
    const SourceRange range = share_of(component, context.share);
    if (range.begin == range.end) continue;
    if (component.sources == component.nodes && component.nodes > context.limits.landmark_nodes)
      ordered.push_back(component);
    (can_reside(component, room, context.limits) ? resident : swept).push_back(range);
  }
  order_by_landmarks(layout, ordered, context);
  search_sweeping(layout.view(), swept, results, context);
  search_resident(layout.view(), resident, results, context);
}

}  // namespace netfray::gpu
