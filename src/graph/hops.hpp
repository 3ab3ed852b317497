#pragma once

#include <vector>

#include "netfray/graph.hpp"

namespace netfray {

inline constexpr Node kUnreached = ~Node{0};

/// By node, from a plain breadth-first search.
inline std::vector<Node> hops_from(const Adjacency& rows, Node source) {
  std::vector<Node> hops(rows.nodes(), kUnreached);
  std::vector<Node> queue(Count{rows.nodes()} + 1, source);  // a place to spare saves a branch
  hops[source] = 0;
  for (Node head = 0, tail = 1; head < tail; ++head) {
    const Node next = hops[queue[head]] + 1;
    for (const Node u : rows.neighbours(queue[head])) {
      queue[tail] = u;
      tail += hops[u] == kUnreached ? 1 : 0;
      hops[u] = std::min(hops[u], next);
    }
  }
  return hops;
}

}  // namespace netfray
