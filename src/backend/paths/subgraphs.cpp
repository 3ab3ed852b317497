#include "backend/paths/subgraphs.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "core/sort.hpp"

namespace netfray::paths {
namespace {

// Depth first from the root: appends its component to `order`, and marks it in `place`.
void tour(const Adjacency& graph, Node root, std::vector<Node>& place, std::vector<Node>& order,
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

Adjacency both_ways(const Adjacency& rows) {
  std::vector<Edge> arcs;
  arcs.reserve(rows.targets.size());
  for (Node u = 0; u < rows.nodes(); ++u) {
    for (const Node v : rows.neighbours(u)) arcs.push_back({u, v});
  }
  return adjacency(rows.nodes(), arcs);
}

}  // namespace

Subgraphs::Subgraphs(const Graph& graph, const Sequence& sequence, std::vector<double> lengths,
                     const Workers& workers)
    : graph_(graph), sequence_(sequence), lengths_(std::move(lengths)) {
  shortest_first_.reserve(graph.edges.size());
  for (Count edge = 0; edge < graph.edges.size(); ++edge)
    shortest_first_.push_back({length(edge), graph.edges[edge], life(edge)});
  if (lengths_.empty()) return;
  // Positive doubles are in the order of their bits.
  const auto key = [](const Link& link) { return std::bit_cast<std::uint64_t>(link.length); };
  sort_by_key(shortest_first_, key, workers);
}

Step Subgraphs::life(Count edge) const {
  const auto [u, v] = graph_.edges[edge];
  return std::min({life_of(sequence_.edge_life, edge), life_of(sequence_.node_life, u),
                   life_of(sequence_.node_life, v)});
}

Arcs Subgraphs::rows(Step step, Way way) const {
  const auto for_each_arc = [&](const auto& visit) {
    for (const auto& [length, ends, life] : shortest_first_) {
      if (life <= step) continue;
      if (way == Way::out || !graph_.directed) visit(ends.u, ends.v, length);
      if (way == Way::in || !graph_.directed) visit(ends.v, ends.u, length);
    }
  };
  Arcs rows;
  rows.offsets.resize(Count{graph_.nodes} + 1);
  for_each_arc([&](Node row, Node, double) { ++rows.offsets[row + 1]; });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.targets.resize(rows.offsets.back());
  rows.lengths.resize(rows.offsets.back());
  std::vector<Count> next = rows.offsets;
  for_each_arc([&](Node row, Node target, double length) {
    rows.lengths[next[row]] = length;
    rows.targets[next[row]++] = target;
  });
  return rows;
}

Ties Subgraphs::ties(Step step, const std::function<double(double)>& strength) const {
  std::vector<Edge> edges;
  std::vector<double> strengths;
  for (Count edge = 0; edge < graph_.edges.size(); ++edge) {
    if (life(edge) <= step) continue;
    edges.push_back(graph_.edges[edge]);
    strengths.push_back(strength(length(edge)));
  }
  std::vector<Count> ends = adjacency(graph_.nodes, edges).offsets;
  std::vector<std::pair<Node, double>> arcs(2 * edges.size());
  for (Count e = 0; e < edges.size(); ++e) {
    arcs[ends[edges[e].u]++] = {edges[e].v, strengths[e]};
    arcs[ends[edges[e].v]++] = {edges[e].u, strengths[e]};
  }
  Ties ties;
  for (Count v = 0, begin = 0; v < graph_.nodes; begin = ends[v++]) {
    const std::span row(arcs.data() + begin, arcs.data() + ends[v]);
    if (graph_.directed) std::ranges::sort(row, {}, &std::pair<Node, double>::first);
    Count twins = 0;
    for (Count i = 0; i < row.size(); ++i) {
      const bool is_twin = i > 0 && row[i].first == row[i - 1].first;
      if (!is_twin) ties.targets.push_back(row[i].first), ties.strengths.push_back(0);
      ties.strengths.back() += row[i].second;
      twins += is_twin ? 1 : 0;
    }
    ties.offsets.push_back(ties.targets.size());
    ties.pairs.push_back(static_cast<double>(row.size() * (row.size() - 1) - 2 * twins));
  }
  return ties;
}

double Subgraphs::length(Node a, Node b, Step step) const {
  const std::optional<Count> edge = find_edge(graph_, {a, b});
  return edge && life(*edge) > step ? length(*edge) : 0;
}

std::vector<Node> append_components(const Arcs& graph, Numbering numbering, Parts& parts,
                                    std::span<const char> is_source) {
  std::vector<Node> order;
  if (graph.targets.empty()) return order;
  Arcs& rows = parts.rows;
  const Adjacency either_way = parts.directed ? both_ways(graph) : Adjacency();
  const Adjacency& links = parts.directed ? either_way : graph;
  std::vector<Node> place(graph.nodes(), kNowhere);
  std::vector<std::span<const Node>> untried;
  for (Node root = 0; root < graph.nodes(); ++root) {
    if (place[root] != kNowhere || links.degree(root) == 0) continue;
    const std::size_t first = order.size();
    tour(links, root, place, order, untried);
    const auto component = std::span(order).subspan(first);
    if (numbering == Numbering::kept) std::ranges::sort(component);
    if (!is_source.empty()) {
      const auto others =
          std::ranges::stable_partition(component, [&](Node v) { return is_source[v] != 0; });
      parts.sources.push_back(component.size() - others.size());
    }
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

}  // namespace netfray::paths
