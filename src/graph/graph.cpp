#include "netfray/graph.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "core/sort.hpp"

namespace netfray {

namespace {

Edge ascending(Edge edge) { return {std::min(edge.u, edge.v), std::max(edge.u, edge.v)}; }

Graph simple_graph(Graph graph, const Workers& workers) {
  std::vector<Edge>& edges = graph.edges;
  check_ends(graph.nodes, edges);
  std::erase_if(edges, [](Edge edge) { return edge.u == edge.v; });
  sort_edges(graph, workers);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return graph;
}

}  // namespace

double Demand::total() const {
  double sum = 0;
  for (const Trip& trip : trips) sum += trip.amount;
  return sum;
}

Graph make_graph(Node nodes, std::vector<Edge> edges, const Workers& workers) {
  return simple_graph({.nodes = nodes, .edges = std::move(edges)}, workers);
}

Graph make_digraph(Node nodes, std::vector<Edge> arcs, const Workers& workers) {
  return simple_graph({.nodes = nodes, .edges = std::move(arcs), .directed = true}, workers);
}

void sort_edges(Graph& graph, const Workers& workers) {
  std::vector<Edge>& edges = graph.edges;
  if (!graph.directed) std::ranges::transform(edges, edges.begin(), ascending);
  if (std::ranges::is_sorted(edges)) return;
  const auto key = [bits = std::bit_width(graph.nodes)](Edge edge) {
    return Count{edge.u} << bits | edge.v;
  };
  if (graph.weights.empty()) return sort_by_key(edges, key, workers);
  std::vector<std::pair<Edge, double>> links(edges.size());
  for (Count e = 0; e < links.size(); ++e) links[e] = {edges[e], graph.weights.at(e)};
  sort_by_key(links, [&](const auto& link) { return key(link.first); }, workers);
  for (Count e = 0; e < links.size(); ++e) std::tie(edges[e], graph.weights[e]) = links[e];
}

Graph skeleton(const Graph& graph, const Workers& workers) {
  check_graph(graph);
  Graph links{.nodes = graph.nodes, .weight_kind = graph.weight_kind};
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const auto [u, v] = graph.edges[e];
    const auto rank = [&](Count arc) {
      return std::pair(graph.weighted() ? graph.length(arc) : 1, arc);
    };
    if (const auto twin = find_edge(graph, {v, u}); twin && rank(*twin) < rank(e)) continue;
    links.edges.push_back({u, v});
    if (graph.weighted()) links.weights.push_back(graph.weights[e]);
  }
  sort_edges(links, workers);
  return links;
}

std::optional<Count> find_edge(const Graph& graph, Edge edge) {
  if (!graph.directed) edge = ascending(edge);
  const auto found = std::ranges::lower_bound(graph.edges, edge);
  if (found == graph.edges.end() || *found != edge) return {};
  return found - graph.edges.begin();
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

Adjacency reversed(const Adjacency& rows) {
  std::vector<Count> offsets(rows.offsets.size() + 1);
  for (const Node v : rows.targets) ++offsets.at(Count{v} + 2);
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Node> origins(rows.targets.size());
  for (Node u = 0; u < rows.nodes(); ++u) {
    for (const Node v : rows.neighbours(u)) origins[offsets[v + 1]++] = u;
  }
  offsets.pop_back();
  return {std::move(offsets), std::move(origins)};
}

}  // namespace netfray
