#pragma once

#include <numeric>
#include <utility>

#include "netfray/graph.hpp"

namespace netfray {

/// Sets of nodes, at first one for each, that can be joined.
class DisjointSets {
 public:
  explicit DisjointSets(Node nodes) : parent_(nodes), size_(nodes, 1) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  Node root(Node v) {
    while (parent_[v] != v) v = parent_[v] = parent_[parent_[v]];
    return v;
  }

  Node size(Node root) const { return size_[root]; }

  /// Takes two roots, and gives the one that is left.
  Node join(Node a, Node b) {
    if (a == b) return a;
    if (size_[a] < size_[b]) std::swap(a, b);
    parent_[b] = a;
    size_[a] += size_[b];
    return a;
  }

 private:
  std::vector<Node> parent_;
  std::vector<Node> size_;
};

}  // namespace netfray
