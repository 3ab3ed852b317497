#pragma once

#include "netfray/graph.hpp"

namespace netfray::cpu::counting {

/// Call this as a breadth-first search takes queue[head]. In a large graph each node costs three
/// cache misses in a row: its offset, its neighbours, and their marks. This starts each of them
/// for a node further down the queue, so that they overlap. (GCC drops a call that only
/// prefetches, unless it is inlined first.)
template <class Mark>
[[gnu::always_inline]] inline void read_ahead(const Adjacency& graph, const Node* queue, Node head,
                                              Node tail, const Mark* marks) {
  constexpr Node kStage = 8;
  constexpr Node kLongQueue = 4096;  // a search with a shorter one stays in the cache
  if (tail - head < kLongQueue) return;
  __builtin_prefetch(&graph.offsets[queue[head + 3 * kStage]]);
  __builtin_prefetch(graph.neighbours(queue[head + 2 * kStage]).data());
  for (const Node u : graph.neighbours(queue[head + kStage])) __builtin_prefetch(marks + u);
}

}  // namespace netfray::cpu::counting
