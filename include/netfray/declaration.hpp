#pragma once

// What the declarations of models, transforms, scores, strategies, metrics and analyses share.

#include <algorithm>
#include <string_view>

#include "netfray/graph.hpp"

namespace netfray {

/// What is known of a network before it is drawn.
struct Outline {
  Node nodes = 0;
  Count edges = 0;
  bool weighted = false;
  bool on_circle = false;
  bool directed = false;
  Node depth =
      0;  ///< of a search from one node, if that was measured and it is like roads or a grid
  Count chains = 0;     ///< then also its links, if each path of nodes of degree 2 is taken for one
  Node origins = 0;     ///< of trips; 0 without a demand
  bool placed = false;  ///< its nodes have positions
  bool straight_links = false;  ///< its lengths are the distances between those
  bool mapped = false;          ///< its circle was fitted or given, and not drawn

  bool thin() const { return depth > 0; }
  /// From 0 for a tree to 1 for a square grid, and on. Most arcs of roads have a twin.
  double meshing() const {
    return std::max(static_cast<double>(edges) / (directed ? 2 : 1) / std::max<Node>(nodes, 1) - 1,
                    0.0);
  }
  /// Whether its paths are undirected hops, for which the quickest methods are.
  bool plain() const { return !weighted && !directed && origins == 0; }
  /// The nodes that paths start from.
  Node sources() const { return origins > 0 ? origins : nodes; }
};

Outline outline_of(const Graph& graph);

/// The same with its depth and chains, which may take a search.
Outline measured_outline(const Graph& graph);

/// What a network must have.
enum class Need { nothing, weights, circle, demand, positions };

bool meets(Need need, const Outline& outline);

/// Throws InputError unless the network has it. `user` is, say, "the metric x".
void require(Need need, const Outline& outline, std::string_view user);

/// For the methods that a report lists. Without a source there is none.
struct Citation {
  std::string_view method{};
  std::string_view source{};
};

}  // namespace netfray
