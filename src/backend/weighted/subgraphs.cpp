#include "backend/weighted/subgraphs.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "core/sort.hpp"

namespace netfray::weighted {
namespace {

// Depth first from the root: appends its component to `order`, and marks it in `place`.
void tour(const Arcs& graph, Node root, std::vector<Node>& place, std::vector<Node>& order,
          std::vector<std::span<const Node>>& untried) {
  const auto enter = [&](Node v) {
    place[v] = 0;
    order.push_back(v);
    untried.push_back(graph.neighbours(v));
  };
  enter(root);
  while (!untried.empty()) {
    const auto row = untried.back();
    untried.pop_back();
    const auto next = std::ranges::find_if(row, [&](Node v) { return place[v] == kNowhere; });
    if (next == row.end()) continue;
    untried.emplace_back(next + 1, row.end());
    enter(*next);
  }
}

}  // namespace

Subgraphs::Subgraphs(const Graph& graph, const Sequence& sequence, std::vector<double> lengths,
                     const Workers& workers)
    : graph_(graph), sequence_(sequence), lengths_(std::move(lengths)) {
  shortest_first_.reserve(lengths_.size());
  for (Count edge = 0; edge < lengths_.size(); ++edge) {
    shortest_first_.push_back({lengths_[edge], graph.edges[edge], life(edge)});
  }
  // Positive doubles are in the order of their bits.
  const auto key = [](const Link& link) { return std::bit_cast<std::uint64_t>(link.length); };
  sort_by_key(shortest_first_, key, workers);
}

Step Subgraphs::life(Count edge) const {
  const auto [u, v] = graph_.edges[edge];
  return std::min({life_of(sequence_.edge_life, edge), life_of(sequence_.node_life, u),
                   life_of(sequence_.node_life, v)});
}

Arcs Subgraphs::rows(Step step) const {
  Arcs rows;
  rows.offsets.resize(Count{graph_.nodes} + 1);
  for (const Link& link : shortest_first_) {
    if (link.life <= step) continue;
    ++rows.offsets[link.ends.u + 1];
    ++rows.offsets[link.ends.v + 1];
  }
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.targets.resize(rows.offsets.back());
  rows.lengths.resize(rows.offsets.back());
  std::vector<Count> next = rows.offsets;
  for (const Link& link : shortest_first_) {
    if (link.life <= step) continue;
    const auto [u, v] = link.ends;
    rows.lengths[next[u]] = rows.lengths[next[v]] = link.length;
    rows.targets[next[u]++] = v;
    rows.targets[next[v]++] = u;
  }
  return rows;
}

double Subgraphs::length(Node a, Node b, Step step) const {
  const Edge wanted{std::min(a, b), std::max(a, b)};
  const auto found = std::ranges::lower_bound(graph_.edges, wanted);
  if (found == graph_.edges.end() || *found != wanted) return 0;
  const Count edge = found - graph_.edges.begin();
  return life(edge) > step ? lengths_[edge] : 0;
}

std::vector<Node> append_components(const Arcs& graph, Numbering numbering, Parts& parts) {
  std::vector<Node> order;
  if (graph.targets.empty()) return order;
  Arcs& rows = parts.rows;
  std::vector<Node> place(graph.nodes(), kNowhere);
  std::vector<std::span<const Node>> untried;
  for (Node root = 0; root < graph.nodes(); ++root) {
    if (place[root] != kNowhere || graph.degree(root) == 0) continue;
    const std::size_t first = order.size();
    tour(graph, root, place, order, untried);
    const auto component = std::span(order).subspan(first);
    if (numbering == Numbering::kept) std::ranges::sort(component);
    for (Node i = 0; i < component.size(); ++i) place[component[i]] = i;
    parts.starts.push_back(static_cast<Node>(rows.nodes() + order.size()));
  }
  Count arc = rows.targets.size();
  rows.targets.resize(arc + graph.targets.size());
  for (const Node v : order) {
    for (const Node target : graph.neighbours(v)) rows.targets[arc++] = place[target];
    rows.lengths.insert(rows.lengths.end(), graph.lengths.data() + graph.offsets[v],
                        graph.lengths.data() + graph.offsets[v + 1]);
    rows.offsets.push_back(arc);
  }
  return order;
}

}  // namespace netfray::weighted
