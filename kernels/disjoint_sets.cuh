#pragma once

// Lock-free union-find. A set is named by its smallest node.

#include "kernels/warp.cuh"

namespace netfray::gpu {

/// Halves the path as it climbs. Races are harmless: whatever is written is an ancestor.
__device__ inline Node find_root(volatile Node* parent, Node v) {
  for (Node up = parent[v]; up != v; up = parent[v]) {
    const Node above = parent[up];
    if (above == up) return up;
    parent[v] = above;
    v = above;
  }
  return v;
}

/// Hangs the larger of the two roots from the smaller, and returns it; kNoNode if they were one.
__device__ inline Node join_sets(Node* parent, Node u, Node v) {
  while (true) {
    u = find_root(parent, u);
    v = find_root(parent, v);
    if (u == v) return kNoNode;
    const Node larger = std::max(u, v);
    if (atomicCAS(parent + larger, larger, std::min(u, v)) == larger) return larger;
  }
}

}  // namespace netfray::gpu
