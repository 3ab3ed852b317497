#include "graph/regrowth.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace netfray {

Regrowth::Regrowth(const Graph& graph, bool links, std::span<const Count> removed,
                   const Workers& workers)
    : graph_(graph),
      links_(links),
      rows_(links ? Adjacency{} : adjacency(graph)),
      present_(links ? graph.edges.size() : graph.nodes, true),
      parent_(graph.nodes),
      size_(graph.nodes, 1),
      largest_(graph.nodes > (links ? 0 : removed.size()) ? 1 : 0) {
  std::iota(parent_.begin(), parent_.end(), 0);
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
  largest_ = std::max(largest_, size_[joined]);
  return joined;
}

Node Regrowth::join(Node a, Node b) {
  if (a == b) return a;
  if (size_[a] < size_[b]) std::swap(a, b);
  parent_[b] = a;
  size_[a] += size_[b];
  largest_ = std::max(largest_, size_[a]);
  return a;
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
