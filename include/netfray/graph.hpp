#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "netfray/workers.hpp"

namespace netfray {

using Node = std::uint32_t;
using Count = std::uint64_t;

inline constexpr Node kMaxNodes = 2'000'000'000;
inline constexpr Count kMaxEdges = 100'000'000'000;

struct Edge {
  Node u;
  Node v;
  friend auto operator<=>(const Edge&, const Edge&) = default;
};

/// What a weight means. A strength w is a length of 1/w.
enum class WeightKind { none, length, strength };

struct Trip {
  Node origin;
  Node destination;
  double amount;
  friend auto operator<=>(const Trip&, const Trip&) = default;
};

/// The trips that people make. Betweenness and efficiency drops then count each pair by its amount.
struct Demand {
  std::vector<Trip> trips{};  ///< ascending; each pair once, its ends distinct, its amount above 0
  std::vector<Node> zones{};  ///< ascending: nodes where a trip may begin or end, but not pass

  double total() const;
  bool operator==(const Demand&) const = default;
};

/// A simple graph on the nodes 0 to nodes - 1.
struct Graph {
  Node nodes = 0;
  std::vector<Edge> edges{};  ///< ascending, none repeated; u < v unless directed
  WeightKind weight_kind = WeightKind::none;
  std::vector<double> weights{};  ///< positive and finite, one for each edge; empty if unweighted
  bool directed = false;          ///< each edge is an arc from u to v
  std::optional<Demand> demand{};

  bool weighted() const { return weight_kind != WeightKind::none; }
  bool plain() const { return !weighted() && !directed && !demand; }
  double length(Count edge) const {
    return weight_kind == WeightKind::length ? weights[edge] : 1 / weights[edge];
  }
  double strength(Count edge) const {
    return weight_kind == WeightKind::strength ? weights[edge] : 1 / weights[edge];
  }
  bool operator==(const Graph&) const = default;
};

/// Both throw InputError: for an end that is no node, and for anything else that Graph rules out.
/// Every function of the library checks what it is given.
void check_ends(Node nodes, std::span<const Edge> edges);
void check_graph(const Graph& graph);

/// The same for a list of nodes or links, which must all differ and be below `items`.
void check_items(Count items, std::span<const Count> list);

/// The unweighted graph with these edges, in any order and direction. Drops loops and repeats.
Graph make_graph(Node nodes, std::vector<Edge> edges, const Workers& workers = Workers(1));

/// The same with each edge as an arc from u to v.
Graph make_digraph(Node nodes, std::vector<Edge> arcs, const Workers& workers = Workers(1));

/// Puts edges that all differ in the order that Graph wants, each with its weight.
void sort_edges(Graph& graph, const Workers& workers = Workers(1));

/// The graph with its directions ignored. Of two opposite arcs, the shorter gives the weight.
Graph skeleton(const Graph& graph, const Workers& workers = Workers(1));

/// The position of an edge in Graph::edges. Unless the graph is directed, either end may be first.
std::optional<Count> find_edge(const Graph& graph, Edge edge);

/// In a directed graph, the arcs in plus the arcs out.
std::vector<Node> degrees(const Graph& graph);

/// Compressed sparse rows.
struct Adjacency {
  std::vector<Count> offsets{0};
  std::vector<Node> targets{};

  Node nodes() const { return static_cast<Node>(offsets.size() - 1); }
  Node degree(Node v) const { return static_cast<Node>(offsets[v + 1] - offsets[v]); }
  std::span<const Node> neighbours(Node v) const {
    return {targets.data() + offsets[v], degree(v)};
  }
};

/// Each edge or arc appears from both of its ends. An undirected graph's rows come out ascending.
Adjacency adjacency(const Graph& graph);

/// Each row comes out in the order of the edges.
Adjacency adjacency(Node nodes, std::span<const Edge> edges);

/// Each arc appears in the row of its other end, and each row comes out ascending.
Adjacency reversed(const Adjacency& rows);

}  // namespace netfray
