#include "backend/paths/shape.hpp"

#include <algorithm>
#include <map>

#include "core/random.hpp"
#include "graph/disjoint_sets.hpp"
#include "graph/strong_components.hpp"

namespace netfray::paths {

std::vector<Node> sample_of(std::vector<Node> names, Node size, Stream stream) {
  std::vector<std::pair<Count, Node>> keyed;
  keyed.reserve(names.size());
  for (const Node v : names) keyed.emplace_back(random_key(stream, v), v);
  std::ranges::partial_sort(keyed, keyed.begin() + size);
  names.resize(size);
  for (Node i = 0; i < size; ++i) names[i] = keyed[i].second;
  return names;
}

Shape::Shape(const Subgraphs& subgraphs, Step step, const Adjacency& rows, Node sample,
             Stream stream, const Workers& workers)
    : component(strong_components(rows, workers)), in_giant(rows.nodes()) {
  std::vector<Node> size(rows.nodes());
  DisjointSets weak(rows.nodes());
  for (Node v = 0; v < rows.nodes(); ++v) {
    if (subgraphs.has(v, step) && size[component[v]]++ == 0) ++components;
    for (const Node u : rows.neighbours(v)) weak.join(weak.root(u), weak.root(v));
  }
  if (components == 0) return;
  giant_first_node = std::ranges::max_element(size) - size.begin();
  giant_nodes = size[giant_first_node];

  std::map<std::pair<Node, bool>, std::vector<Node>> strata;
  for (Node v = 0; v < rows.nodes(); ++v) {
    in_giant[v] = component[v] == giant_first_node ? 1 : 0;
    const Node root = weak.root(v);
    weak_giant_nodes = std::max(weak_giant_nodes, weak.size(root));
    if (rows.degree(v) == 0) continue;
    (sample == 0 || weak.size(root) <= sample ? exact : strata[{root, in_giant[v] != 0}])
        .push_back(v);
  }
  for (const auto& [key, nodes] : strata) {
    if (nodes.size() <= sample) {
      exact.insert(exact.end(), nodes.begin(), nodes.end());
    } else {
      samples.push_back(
          {nodes.front(), static_cast<Node>(nodes.size()), sample_of(nodes, sample, stream)});
    }
  }
  if (!strata.empty()) std::ranges::sort(exact);
  std::ranges::sort(samples, {}, &Stratum::first_node);
}

}  // namespace netfray::paths
