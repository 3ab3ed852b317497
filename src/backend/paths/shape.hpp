#pragma once

#include "backend/paths/subgraphs.hpp"

namespace netfray::paths {

/// Nodes that a sample of them stands for, as in a ComponentSample.
struct Stratum {
  Node first_node = 0;
  Node nodes = 0;
  std::vector<Node> sources{};  ///< in the order of their keys
};

/// The components of a step, and the nodes that its searches start from. Those have an arc out.
struct Shape {
  /// `rows` are the step's. `sample` is Request::sources.
  Shape(const Subgraphs& subgraphs, Step step, const Adjacency& rows, Node sample, Stream stream,
        const Workers& workers);

  std::vector<Node> component;  ///< strongly connected; named by its smallest node
  Node components = 0;
  Node giant_nodes = 0;
  Node giant_first_node = 0;
  Node weak_giant_nodes = 0;
  std::vector<char> in_giant;

  std::vector<Node> exact{};       ///< the sources in no stratum, ascending
  std::vector<Stratum> samples{};  ///< by ascending first node
};

/// Of these nodes, so many with the smallest (random_key(stream, name), name), in that order.
std::vector<Node> sample_of(std::vector<Node> names, Node size, Stream stream);

}  // namespace netfray::paths
