#include <bit>

#include "kernels/counts/layout.cuh"
#include "kernels/counts/selection.cuh"

namespace netfray::gpu {
namespace {

constexpr int kDegreeBits = 10;
constexpr Node kTopDegree = (1U << kDegreeBits) - 1;  // the order among higher degrees is free

// Says what becomes of each node of the union.
struct Roles {
  const Node* degree;
  const Node* root;
  const Node* size;
  LayoutRule rule;

  __device__ bool fits(Node nodes) const {
    return nodes >= rule.least_size && nodes <= rule.most_size;
  }
  __device__ bool is_leaf(Node v) const {
    return rule.fold_leaves && degree[v] == 1 && size[root[v]] > kTinyNodes;
  }
  __device__ bool is_kept(Node v) const { return fits(size[root[v]]) && !is_leaf(v); }
};

Buffer<Node> count_leaves(const Union& graph, Roles roles) {
  auto counts = Buffer<Node>::zeros(graph.nodes);
  if (!roles.rule.fold_leaves) return counts;
  for_each_edge(graph, [=, leaves = counts.data()] __device__(Node u, Node v) {
    if (roles.is_leaf(u)) atomicAdd(leaves + v, 1);
    if (roles.is_leaf(v)) atomicAdd(leaves + u, 1);
  });
  return counts;
}

// Fills in all that goes by position, with the rows' lengths for their offsets.
void place_nodes(const Union& graph, Roles roles, const Selection& roots, const Selection& kept,
                 Layout& layout) {
  const Buffer<Node> leaf_counts = count_leaves(graph, roles);
  const Node* const leaves = leaf_counts.data();
  layout.origin = Buffer<Node>(layout.nodes);
  Buffer<Count> keys(layout.nodes);
  for_each(graph.nodes, [=, nodes = kept.ranks(), components = roots.ranks(), key = keys.data(),
                         origin = layout.origin.data()] __device__(Count v) {
    if (!nodes.has(v)) return;
    const Node degree = min(roles.degree[v] - leaves[v], kTopDegree);
    key[nodes.rank(v)] = components.rank(roles.root[v]) << kDegreeBits | (kTopDegree - degree);
    origin[nodes.rank(v)] = v;
  });
  sort(keys, layout.origin,
       kDegreeBits + static_cast<int>(std::bit_width(layout.components.size() - 1)));

  layout.component_of = Buffer<Node>(layout.nodes);
  layout.leaves = Buffer<Node>(layout.nodes);
  layout.offsets = Buffer<Count>::zeros(Count{layout.nodes} + 1);
  for_each(layout.nodes,
           [=, key = keys.data(), all = layout.positions(), folded = layout.leaves.data(),
            length = layout.offsets.data()] __device__(Count p) {
             const Node v = all.origin[p];
             all.component_of[p] = key[p] >> kDegreeBits;
             folded[p] = leaves[v];
             length[p] = roles.degree[v] - leaves[v];
             if (p > 0 && key[p - 1] >> kDegreeBits == all.component_of[p]) return;
             all.component_at(p).first = p;
             all.component_at(p).root = roles.root[v];
           });
}

void describe_components(Roles roles, Node hub_degree, Layout& layout) {
  for_each(layout.components.size(), [=, count = layout.components.size(), positions = layout.nodes,
                                      components = layout.components.data(),
                                      all = layout.view()] __device__(Count i) {
    ComponentRange& component = components[i];
    const Count* const offsets = all.of(component).offsets;
    const Node nodes = (i + 1 < count ? components[i + 1].first : positions) - component.first;
    const auto above = [&](Node degree) {
      return count_leading(nodes, [&](Node v) { return offsets[v + 1] - offsets[v] > degree; });
    };
    component.nodes = component.sources = nodes;
    component.size = roles.size[component.root];
    component.wide = above(kWideDegree);
    component.hubs = above(hub_degree);
    component.slot = component.first;
    component.arcs = offsets[nodes] - offsets[0];
  });
}

void fill_targets(const Union& graph, Layout& layout) {
  Buffer<uint2> places(graph.nodes);  // a node's position, in the layout and in its component
  places.fill_bytes(0xff);
  layout.order = Buffer<Node>(layout.nodes);
  for_each(layout.nodes, [place = places.data(), all = layout.positions()] __device__(Count p) {
    all.order[p] = p - all.component_at(p).first;
    place[all.origin[p]] = {static_cast<Node>(p), all.order[p]};
  });
  layout.targets = Buffer<Node>(2 * graph.edges.size());
  auto lengths = Buffer<Node>::zeros(layout.nodes);
  for_each_edge(graph,
                [place = places.data(), offsets = layout.offsets.data(), filled = lengths.data(),
                 targets = layout.targets.data()] __device__(Node from, Node to) {
                  const uint2 u = place[from];
                  const uint2 v = place[to];
                  if (u.x == kNoNode || v.x == kNoNode) return;
                  targets[offsets[u.x] + atomicAdd(filled + u.x, 1)] = v.y;
                  targets[offsets[v.x] + atomicAdd(filled + v.x, 1)] = u.y;
                });
}

}  // namespace

Layout lay_out(const Union& graph, const ComponentLabels& labels, LayoutRule rule,
               const Limits& limits) {
  const Roles roles{graph.degree.data(), labels.root.data(), labels.size.data(), rule};
  const Selection roots =
      select(graph.nodes, [=] __device__(Count v) { return roles.fits(roles.size[v]); });
  const Selection kept = select(graph.nodes, [=] __device__(Count v) { return roles.is_kept(v); });
  Count components = 0;
  roots.read_size_later(components);
  Layout layout{static_cast<Node>(kept.read_size())};
  if (components == 0) return layout;
  layout.components = Buffer<ComponentRange>(components);
  place_nodes(graph, roles, roots, kept, layout);
  exclusive_scan(layout.offsets);
  describe_components(roles, limits.hub_degree, layout);
  fill_targets(graph, layout);
  return layout;
}

std::vector<ComponentRange> larger_components(const Layout& layout) {
  const ComponentRange* const components = layout.components.data();
  const Selection larger = select(layout.components.size(), [=] __device__(Count i) {
    return components[i].size > kTinyNodes;
  });
  const Count likely = std::min<Count>(layout.components.size(), layout.nodes / 256 + 64);
  return gather_to_host<ComponentRange>(larger, likely,
                                        [=] __device__(Count i) { return components[i]; });
}

}  // namespace netfray::gpu
