#include "netfray/graph.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "core/sort.hpp"

namespace netfray {

Graph make_graph(Node nodes, std::vector<Edge> edges, const Workers& workers) {
  check_ends(nodes, edges);
  std::erase_if(edges, [](Edge edge) { return edge.u == edge.v; });
  for (Edge& edge : edges) edge = {std::min(edge.u, edge.v), std::max(edge.u, edge.v)};
  if (!std::ranges::is_sorted(edges)) {
    const int bits = std::bit_width(nodes);
    sort_by_key(edges, [bits](Edge edge) { return Count{edge.u} << bits | edge.v; }, workers);
  }
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return {.nodes = nodes, .edges = std::move(edges)};
}

std::vector<Node> degrees(const Graph& graph) {
  check_ends(graph.nodes, graph.edges);
  std::vector<Node> degree(graph.nodes);
  for (const auto [u, v] : graph.edges) ++degree[u], ++degree[v];
  return degree;
}

Adjacency adjacency(const Graph& graph) { return adjacency(graph.nodes, graph.edges); }

Adjacency adjacency(Node nodes, std::span<const Edge> edges) {
  check_ends(nodes, edges);
  // Counts start two places up, so that filling the rows leaves each offset where it belongs.
  std::vector<Count> offsets(Count{nodes} + 2);
  for (const auto [u, v] : edges) ++offsets[u + 2], ++offsets[v + 2];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Node> targets(2 * edges.size());
  for (const auto [u, v] : edges) {
    targets[offsets[u + 1]++] = v;
    targets[offsets[v + 1]++] = u;
  }
  offsets.pop_back();
  return {std::move(offsets), std::move(targets)};
}

}  // namespace netfray
