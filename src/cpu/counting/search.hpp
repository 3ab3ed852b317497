#pragma once

#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "cpu/counting/layout.hpp"
#include "cpu/counting/source_mask.hpp"
#include "cpu/counting/thread_slots.hpp"

namespace netfray::cpu::counting {

/// Ordered pairs by distance. It may end in zeros.
using Pairs = std::vector<Count>;

inline void add_at(Pairs& pairs, Count distance, Count more) {
  if (pairs.size() <= distance) pairs.resize(distance + 1);
  pairs[distance] += more;
}

/// Breadth-first search of one component from up to kBatchSources sources at once (Then et al.
/// 2014), and the scratch for it. Idle threads help with each level, a span of nodes at a time.
///
/// A node's mask has a bit for each source within the present distance, so the next mask is the
/// union of its own and its neighbours'. A node is worked on from the level at which the first
/// source reaches it to that at which the last one does: the closer the sources, the fewer the
/// levels.
class Search {
 public:
  Search(const Layout& layout, const ThreadSlots& slots);

  /// Adds the pairs that start at the sources or at their leaves. Only the sum over all sources is
  /// right, since a pair of a leaf and an unfolded node is counted twice from the latter's side.
  void add_pairs(std::span<const Node> sources, Pairs& pairs);

  /// For a layout with nothing folded: also gives the sums of each source.
  std::vector<SourceSums> sum_each(std::span<const Node> sources, Pairs& pairs);

 private:
  struct Free {
    void operator()(SourceMask* masks) const { std::free(masks); }
  };

  template <template <class> class Tally, class... Arguments>
  void run(std::span<const Node> sources, Arguments&... for_tally);
  void start(std::span<const Node> sources);
  void wake_neighbours();
  template <class Set, bool Prefetch, class Tally>
  bool sweep(Node span, const SourceMask* from, SourceMask* to, Tally& tally);

  const Layout& layout_;
  const ThreadSlots& slots_;
  std::unique_ptr<SourceMask[], Free> masks_;  ///< two for each node: this level's and the next's
  SourceMask all_sources_{};
  std::vector<Word> reached_;    ///< by a source, at this level or before
  std::vector<Word> announced_;  ///< put in a wave
  std::vector<Word> open_;       ///< not yet reached by every source
  std::vector<Node> wave_;       ///< first reached at the last level; each span has its own stretch
  std::vector<std::span<const Node>> waves_;  ///< the part of each stretch that is in use
  Node unreached_ = 0;
};

/// One step of a plain search: appends the new neighbours of queue[head], and gives the new tail.
/// The queue needs a place to spare, which saves a branch.
[[gnu::always_inline]] inline Node enqueue_unseen(const Adjacency& graph, Node* queue, Node head,
                                                  Node tail, char* seen, const Workers& workers) {
  poll_stop(workers, head);
  read_ahead(graph, queue, head, tail, seen);
  for (const Node u : graph.neighbours(queue[head])) {
    queue[tail] = u;
    tail += std::exchange(seen[u], 1) == 0;
  }
  return tail;
}

/// A plain search, for sources that lie too far apart to share any levels.
SourceSums sum_one(const Adjacency& component, Node source, const Workers& workers);

}  // namespace netfray::cpu::counting
