#pragma once

#include <compare>
#include <cstdint>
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

/// A simple undirected graph on the nodes 0 to nodes - 1.
struct Graph {
  Node nodes = 0;
  std::vector<Edge> edges{};  ///< u < v, ascending, none repeated
  WeightKind weight_kind = WeightKind::none;
  std::vector<double> weights{};  ///< positive and finite, one for each edge; empty if unweighted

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

std::vector<Node> degrees(const Graph& graph);

/// Compressed sparse rows: each edge appears from both of its ends.
struct Adjacency {
  std::vector<Count> offsets{0};
  std::vector<Node> targets{};

  Node nodes() const { return static_cast<Node>(offsets.size() - 1); }
  Node degree(Node v) const { return static_cast<Node>(offsets[v + 1] - offsets[v]); }
  std::span<const Node> neighbours(Node v) const {
    return {targets.data() + offsets[v], degree(v)};
  }
};

/// Each row comes out ascending.
Adjacency adjacency(const Graph& graph);

/// Each row comes out in the order of the edges.
Adjacency adjacency(Node nodes, std::span<const Edge> edges);

}  // namespace netfray
