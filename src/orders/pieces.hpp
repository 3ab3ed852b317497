#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "netfray/backend.hpp"
#include "netfray/graph.hpp"

namespace netfray {

/// How many things an attack can remove.
inline Count item_count(const Graph& graph, bool links) {
  return links ? graph.edges.size() : graph.nodes;
}

/// A connected part of a graph, numbered afresh in the same order.
struct Piece {
  Graph graph{};
  std::vector<Count> items{};  ///< what its nodes, or its links, are in the graph it came from
};

/// Where an item of the graph is among the piece's, which must hold it.
inline Count place_of(const Piece& piece, Count item) {
  return std::ranges::lower_bound(piece.items, item) - piece.items.begin();
}

inline constexpr Count kGpuLinks = 400;

/// A small piece is done before threads or a GPU could start on it.
inline Backend backend_for(const Piece& piece, const Backend& backend) {
  if (piece.graph.edges.size() < 100) return {Workers(1)};
  return piece.graph.edges.size() < kGpuLinks ? Backend{backend.workers} : backend;
}

/// The components with at least one link that are left without these nodes or links.
std::vector<Piece> pieces_without(const Graph& graph, bool links, std::span<const Count> removed,
                                  const Workers& workers);

}  // namespace netfray
