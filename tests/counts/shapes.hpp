#pragma once

// Graphs and sequences that stress different parts of a back end.

#include <algorithm>
#include <utility>
#include <vector>

#include "core/random.hpp"
#include "netfray/graph.hpp"
#include "netfray/sequence.hpp"

namespace netfray::test {

/// Node v > 0 hangs from parent(v).
template <class Parent>
Graph tree(Node nodes, Parent parent) {
  std::vector<Edge> edges;
  for (Node v = 1; v < nodes; ++v) edges.push_back({static_cast<Node>(parent(v)), v});
  return make_graph(nodes, edges);
}

inline Graph path(Node nodes) {
  return tree(nodes, [](Node v) { return v - 1; });
}

inline Graph star(Node nodes) {
  return tree(nodes, [](Node) { return 0; });
}

inline Graph random_tree(Node nodes, Draws& draws) {
  return tree(nodes, [&](Node v) { return draws.below(v); });
}

/// Each node links to the next `reach` round a circle.
inline Graph ring(Node nodes, Node reach = 1) {
  std::vector<Edge> edges;
  for (Node v = 0; v < nodes; ++v)
    for (Node ahead = 1; ahead <= reach; ++ahead) edges.push_back({v, (v + ahead) % nodes});
  return make_graph(nodes, edges);
}

inline Graph clique(Node nodes) { return ring(nodes, nodes / 2); }

inline Graph grid(Node rows, Node columns) {
  std::vector<Edge> edges;
  for (Node v = 0; v < rows * columns; ++v) {
    if (v % columns != 0) edges.push_back({v - 1, v});
    if (v >= columns) edges.push_back({v - columns, v});
  }
  return make_graph(rows * columns, edges);
}

/// A grid with some streets missing, and up to three bends in each of the others.
inline Graph roads(Draws& draws, Node side) {
  Node nodes = side * side;
  std::vector<Edge> edges;
  const auto street = [&](Node from, Node to) {
    if (draws.below(5) == 0) return;
    for (Count bends = draws.below(4); bends > 0; --bends) {
      edges.push_back({from, nodes});
      from = nodes++;
    }
    edges.push_back({from, to});
  };
  for (Node v = 0; v < side * side; ++v) {
    if (v % side > 0) street(v, v - 1);
    if (v >= side) street(v, v - side);
  }
  return make_graph(nodes, std::move(edges));
}

inline Graph with_random_edges(Graph graph, Count tries, Draws& draws) {
  const auto any = [&] { return static_cast<Node>(draws.below(graph.nodes)); };
  for (Count i = 0; i < tries && graph.nodes > 0; ++i) graph.edges.push_back({any(), any()});
  return make_graph(graph.nodes, graph.edges);
}

inline Graph random_graph(Node nodes, Count tries, Draws& draws) {
  return with_random_edges({.nodes = nodes}, tries, draws);
}

/// Hubs, leaves and triangles: a new node links to one or both ends of up to two older edges.
inline Graph clustered(Node nodes, Draws& draws) {
  std::vector<Edge> edges{{0, 1}};
  for (Node v = 2; v < nodes; ++v) {
    for (Count left = 1 + draws.below(2); left > 0; --left) {
      const Edge older = edges[draws.below(edges.size())];
      edges.push_back({older.u, v});
      if (draws.below(2) == 0) edges.push_back({older.v, v});
    }
  }
  return make_graph(nodes, edges);
}

/// Adds a node whose neighbourhood is the whole graph.
inline Graph with_hub(Graph graph) {
  for (Node v = 0; v < graph.nodes; ++v) graph.edges.push_back({v, graph.nodes});
  return make_graph(graph.nodes + 1, graph.edges);
}

inline Graph side_by_side(const std::vector<Graph>& parts) {
  Graph whole;
  for (const Graph& part : parts) {
    for (const auto [u, v] : part.edges) whole.edges.push_back({whole.nodes + u, whole.nodes + v});
    whole.nodes += part.nodes;
  }
  return whole;
}

inline Graph shuffled(Graph graph, Draws& draws) {
  std::vector<Node> label(graph.nodes);
  for (Node v = 0; v < graph.nodes; ++v) {
    label[v] = v;
    std::swap(label[v], label[draws.below(v + 1)]);
  }
  for (Edge& edge : graph.edges) edge = {label[edge.u], label[edge.v]};
  return make_graph(graph.nodes, graph.edges);
}

/// Half live throughout; the others have any life from 0 to `steps`.
inline std::vector<Step> random_lives(Count items, Step steps, Draws& draws) {
  std::vector<Step> lives(items);
  for (Step& life : lives) life = std::min<Count>(steps, draws.below(2 * steps));
  return lives;
}

}  // namespace netfray::test
