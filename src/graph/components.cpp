#include "graph/components.hpp"

#include "graph/regrowth.hpp"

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
      components.push_back({{.weight_kind = graph.weight_kind}});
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
  return components;
}

}  // namespace netfray
