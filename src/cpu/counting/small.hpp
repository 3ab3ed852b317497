#pragma once

#include <algorithm>
#include <span>

#include "cpu/counting/source_mask.hpp"
#include "netfray/graph.hpp"

namespace netfray::cpu::counting {

/// Searches a graph of at most 64 nodes from all of them at once, a word to a node. Calls
/// found(distance, v, sources) for every node at every distance that some pair has.
template <class Found>
void search_small(Node nodes, std::span<const Edge> edges, Vectors vectors, const Found& found) {
  with_vectors(vectors, [&](auto) {
    std::array<Word, kWordBits> before, after;
    for (Node v = 0; v < nodes; ++v) before[v] = after[v] = Word{1} << v;
    for (Node level = 1;; ++level) {
      for (const auto [u, v] : edges) after[u] |= before[v], after[v] |= before[u];
      Word changed = 0;
      for (Node v = 0; v < nodes; ++v) changed |= after[v] ^ before[v];
      if (changed == 0) return;
      for (Node v = 0; v < nodes; ++v) {
        found(level, v, std::popcount(after[v] ^ before[v]));
        before[v] = after[v];
      }
    }
  });
}

}  // namespace netfray::cpu::counting
