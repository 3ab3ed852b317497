#pragma once

// Components of a union, rearranged for searching: each is a range of positions, by falling degree,
// in one CSR.

#include "kernels/counts/union.cuh"

namespace netfray::gpu {

inline constexpr Node kTinyNodes = 64;   ///< a component up to this size has one-word rows
inline constexpr Node kWideDegree = 32;  ///< above it a warp shares a row

/// One component, without its folded leaves.
struct ComponentRange {
  Node first;  ///< position
  Node nodes;
  Node root;  ///< in the union
  Node size;  ///< with the leaves
  Node wide;  ///< nodes above kWideDegree
  Node hubs;  ///< nodes above Limits::hub_degree
  Node sources;
  Node slot;  ///< where its results start
  Count arcs;
};

/// What a search sees of a Layout. Targets and sources count from their component's first node.
struct LayoutView {
  const Count* offsets;
  const Node* targets;
  const Node* leaves;  ///< folded into each node
  const Node* order;   ///< each component's sources

  __host__ __device__ LayoutView of(const ComponentRange& component) const {
    return {offsets + component.first, targets, leaves + component.first, order + component.first};
  }
};

/// What a kernel sees of where a Layout's nodes lie.
struct Positions {
  Node count;
  ComponentRange* components;
  Node* component_of;
  Node* origin;
  Node* order;

  __device__ ComponentRange& component_at(Count p) const { return components[component_of[p]]; }
};

struct Layout {
  Node nodes = 0;
  Buffer<ComponentRange> components{};  ///< by ascending root
  Buffer<Node> component_of{};
  Buffer<Node> origin{};  ///< each position's node in the union
  Buffer<Count> offsets{};
  Buffer<Node> targets{};
  Buffer<Node> leaves{};
  Buffer<Node> order{};

  LayoutView view() const { return {offsets.data(), targets.data(), leaves.data(), order.data()}; }
  Positions positions() const {
    return {nodes, components.data(), component_of.data(), origin.data(), order.data()};
  }
};

struct LayoutRule {
  Node least_size = 2;
  Node most_size = kMaxNodes;
  bool fold_leaves = false;  ///< except in tiny components
};

/// Every node is a source, in the order of the positions, and a component's slot is its first
/// position. Positions do not depend on scheduling, or on what else the union holds; the order in a
/// row does.
Layout lay_out(const Union& graph, const ComponentLabels& labels, LayoutRule rule,
               const Limits& limits);

/// The components that are not tiny.
std::vector<ComponentRange> larger_components(const Layout& layout);

}  // namespace netfray::gpu
