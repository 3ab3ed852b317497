#include "graph/components.hpp"

#include <numeric>
#include <utility>

namespace netfray {

std::vector<Component> components_without(const Graph& graph, bool links,
                                          std::span<const Count> removed, const Workers& workers) {
  Regrowth left(graph, links, removed, workers);
  std::vector<Component> components;
  std::vector<Node> component_of(graph.nodes, kMaxNodes);  // by root
  std::vector<Node> renamed(graph.nodes);
  for (Node v = 0; v < graph.nodes; ++v) {
    const Node root = left.root(v);
    if (left.size(root) == 1) continue;
    if (component_of[root] == kMaxNodes) {
      component_of[root] = components.size();
      components.push_back({{.weight_kind = graph.weight_kind, .directed = graph.directed}});
    }
    Component& component = components[component_of[root]];
    renamed[v] = component.graph.nodes++;
    if (!links) component.items.push_back(v);
  }
  for (Count e = 0; e < graph.edges.size(); ++e) {
    if (!left.has_edge(e)) continue;
    const auto [u, v] = graph.edges[e];
    Component& component = components[component_of[left.root(u)]];
    component.graph.edges.push_back({renamed[u], renamed[v]});
    if (!graph.weights.empty()) component.graph.weights.push_back(graph.weights[e]);
    if (links) component.items.push_back(e);
  }
  if (!graph.demand) return components;
  for (Component& component : components) component.graph.demand.emplace();
  const auto demand_at = [&](Node v) {
    const Node c = component_of[left.root(v)];
    return c == kMaxNodes ? nullptr : &*components[c].graph.demand;
  };
  for (const auto [origin, destination, amount] : graph.demand->trips) {
    if (Demand* own = demand_at(origin); own != nullptr && own == demand_at(destination))
      own->trips.push_back({renamed[origin], renamed[destination], amount});
  }
  for (const Node zone : graph.demand->zones) {
    if (Demand* own = demand_at(zone)) own->zones.push_back(renamed[zone]);
  }
  return components;
}

Component largest_component(const Graph& graph, const Workers& workers) {
  std::vector<Component> all = components_without(graph, false, {}, workers);
  if (all.empty()) return {};
  return std::move(
      *std::ranges::max_element(all, {}, [](const Component& one) { return one.graph.nodes; }));
}

Regrowth::Regrowth(const Graph& graph, bool links, std::span<const Count> removed,
                   const Workers& workers)
    : graph_(graph),
      links_(links),
      rows_(links ? Adjacency{} : adjacency(graph)),
      present_(item_count(graph, links), true),
      sets_(graph.nodes),
      largest_(graph.nodes > (links ? 0 : removed.size()) ? 1 : 0) {
  for (const Count item : removed) present_[item] = false;
  if (removed.size() == present_.size()) return;
  for (Count e = 0; e < graph.edges.size(); ++e) {
    workers.throw_if_stopped();
    if (has_edge(e)) join(root(graph.edges[e].u), root(graph.edges[e].v));
  }
}

Node Regrowth::put_back(Count item) {
  Node joined = links_ ? root(graph_.edges[item].u) : item;
  for_each_touched(item, [&](Node other) { joined = join(joined, other); });
  present_[item] = true;
  largest_ = std::max(largest_, size(joined));
  return joined;
}

Node Regrowth::join(Node a, Node b) {
  const Node joined = sets_.join(a, b);
  largest_ = std::max(largest_, size(joined));
  return joined;
}

std::vector<Node> giant_sizes(const Graph& graph, bool links, std::span<const Count> order,
                              const Workers& workers) {
  Regrowth growth(graph, links, order, workers);
  std::vector<Node> sizes(order.size() + 1, growth.largest());
  for (Count k = order.size(); k-- > 0;) {
    workers.throw_if_stopped();
    growth.put_back(order[k]);
    sizes[k] = growth.largest();
  }
  return sizes;
}

}  // namespace netfray
