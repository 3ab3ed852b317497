#pragma once

// The passes over a hierarchy, for a batch of sources. Both back ends run this same code, and so
// get the same bits. A `Team` says how its lanes are held:
//
//   Value      a number for each source: on the CPU a run of vectors, and on a GPU one thread's
//   double kStride    the Values from one slot of scratch to the next lanes()    the Value 0, 1, 2,
//   ... sum(value) of the lanes, added by halves

#include "compute/betweenness.hpp"
#include "compute/hierarchy.hpp"

namespace netfray::paths {

// What a Value can do besides arithmetic.
NETFRAY_HOST_DEVICE inline double lesser(double a, double b) { return a < b ? a : b; }
NETFRAY_HOST_DEVICE inline double greater(double a, double b) { return a > b ? a : b; }
NETFRAY_HOST_DEVICE inline double if_equal(double a, double b, double then, double otherwise) {
  return a == b ? then : otherwise;
}
NETFRAY_HOST_DEVICE inline double if_below(double a, double b, double then, double otherwise) {
  return a < b ? then : otherwise;
}

/// An array of Values in scratch.
template <class Team>
struct Slots {
  Team::Value* first;

  NETFRAY_HOST_DEVICE Team::Value& operator[](Count i) const { return first[i * Team::kStride]; }
  NETFRAY_HOST_DEVICE Slots after(Count slots) const { return {&(*this)[slots]}; }
};

/// Sources in the tree that begins at `root`, none before `first` and none from `end` on.
template <class Team>
struct SweptBatch {
  Team::Value sources;
  Node root;
  Node first;
  Node end;

  NETFRAY_HOST_DEVICE static SweptBatch of(SourceRun run) {
    const Node first = run.first_node + run.first_source;
    const Node end = run.first_node + run.source(kSweptSources - 1) + 1;
    return {lesser(Team::lanes() + first, end - 1), run.first_node, first, end};
  }
};

/// Shortcuts join a node only to its ancestors, so scratch is needed for each depth and not for
/// each node, and stays in the cache.
template <class Team>
class DistanceSweep {
  using Value = Team::Value;

 public:
  NETFRAY_HOST_DEVICE static Count slots(const HierarchyView& view) {
    return Count{2} * view.height;
  }

  NETFRAY_HOST_DEVICE DistanceSweep(const HierarchyView& view, const SweptBatch<Team>& batch,
                                    Slots<Team> scratch)
      : view_(view), batch_(batch), climbed_(scratch), above_(scratch.after(view.height)) {}

  /// Whether the node is a source or lies above one.
  NETFRAY_HOST_DEVICE bool on_climb(Node v) const {
    return v < batch_.end && view_.at[v].end > batch_.first;
  }

  /// `then` for the sources in the node's subtree.
  NETFRAY_HOST_DEVICE Value if_above(Node v, const Value& then, const Value& otherwise) const {
    return if_below(batch_.sources, v, otherwise,
                    if_below(batch_.sources, view_.at[v].end, then, otherwise));
  }

  /// From each source to its own ancestor at this depth, by shortcuts that only go up.
  NETFRAY_HOST_DEVICE const Value& climbed(Node depth) const { return climbed_[depth]; }

  /// The depths of the batch's tree are below this.
  NETFRAY_HOST_DEVICE Node depths() const {
    return std::min(view_.height, view_.at[batch_.root].end - batch_.root);
  }

  NETFRAY_HOST_DEVICE void climb() {
    for (Node depth = 0; depth < depths(); ++depth) climbed_[depth] = kNoWay;
    for (Node v = batch_.end; v-- > batch_.root;) {
      if (!on_climb(v)) continue;
      Value& own = climbed_[view_.at[v].depth];
      own = if_equal(batch_.sources, v, 0, own);
      const Value distance = if_above(v, own, Value(kNoWay));
      for (const Shortcut& up : view_.up[v])
        climbed_[up.depth] = lesser(climbed_[up.depth], distance + up.length);
    }
  }

  /// The distances to a node. Call it after climb(), for each node in turn from the root on.
  NETFRAY_HOST_DEVICE Value descend(Node v) {
    const Node depth = view_.at[v].depth;
    Value best = kNoWay;
    if (on_climb(v)) best = if_above(v, climbed_[depth], Value(kNoWay));
    for (const Shortcut& down : view_.down[v])
      best = lesser(best, above_[down.depth] + down.length);
    above_[depth] = best;
    return best;
  }

 private:
  HierarchyView view_;
  SweptBatch<Team> batch_;
  Slots<Team> climbed_;
  Slots<Team> above_;  ///< the distances to the present node's ancestors
};

/// A Reach for each source.
template <class Team>
struct ReachSums {
  using Value = Team::Value;

  Value closeness = 0;
  Value distances = 0;
  Value farthest = 0;

  /// Where a batch's sweep ends.
  NETFRAY_HOST_DEVICE static Node end(const SweptReach& asked, const SweptBatch<Team>& batch) {
    return asked.pooled ? batch.end : asked.hierarchy.at[batch.root].end;
  }

  /// Adds the nodes from `begin` to `end`. The scratch is as the call before left it.
  NETFRAY_HOST_DEVICE void add(const SweptReach& asked, const SweptBatch<Team>& batch,
                               Slots<Team> scratch, Node begin, Node end) {
    DistanceSweep<Team> sweep(asked.hierarchy, batch, scratch);
    if (begin == batch.root) sweep.climb();
    const Value credit = asked.pooled ? 2 : 1;
    for (Node v = begin; v < end; ++v) {
      Value distance = sweep.descend(v);
      Value inverse = credit / distance;
      if (v - batch.first < batch.end - batch.first) {
        const Value counts =
            asked.pooled ? if_below(v, batch.sources, 1, 0) : if_equal(v, batch.sources, 0, 1);
        inverse = if_equal(counts, 0, 0, inverse);
        distance = if_equal(counts, 0, 0, distance);
      }
      closeness = closeness + inverse;
      if (asked.in_giant[v] == 0) continue;
      distances = distances + distance;
      farthest = greater(farthest, distance);
    }
  }
};

/// One source's lanes of those sums, as they are given out.
NETFRAY_HOST_DEVICE inline Reach finished(const SweptReach& asked, Node source, Reach sums) {
  if (asked.in_giant[source] == 0) return {sums.closeness};
  return {sums.closeness, sums.distances * (asked.pooled ? 2 : 1), sums.farthest};
}

/// Brandes's method on a hierarchy: paths are counted up and down it, and the pairs are shared out
/// along the same way back.
template <class Team>
class PairSweep {
  using Value = Team::Value;

 public:
  NETFRAY_HOST_DEVICE static Count slots(const HierarchyView& view, Node largest_tree) {
    return DistanceSweep<Team>::slots(view) + Count{3} * view.height + Count{2} * largest_tree;
  }

  /// `weights` are the sources', and 0 in a lane that repeats one.
  NETFRAY_HOST_DEVICE PairSweep(const SweptPairs& asked, const SweptBatch<Team>& batch,
                                const Value& weights, Slots<Team> scratch)
      : batch_(batch),
        weights_(weights),
        sweep_(asked.hierarchy, batch, scratch),
        asked_(asked),
        climbs_(scratch.after(DistanceSweep<Team>::slots(asked.hierarchy))),
        beyond_(climbs_.after(asked.hierarchy.height)),
        onward_(beyond_.after(asked.hierarchy.height)),
        by_node_(onward_.after(asked.hierarchy.height)) {}

  /// Calls add(place, pairs) with the same number in every lane. It is no number, or not below
  /// kPairLimit, at some place if a count of paths has overflowed.
  template <class Add>
  NETFRAY_HOST_DEVICE void run(const Add& add) {
    sweep_.climb();
    for (Node depth = 0; depth < sweep_.depths(); ++depth)
      climbs_[depth] = beyond_[depth] = onward_[depth] = 0;
    count_climbs();
    count_paths();
    share_descents(add);
    share_climbs(add);
  }

 private:
  NETFRAY_HOST_DEVICE Node depth(Node v) const { return asked_.hierarchy.at[v].depth; }
  NETFRAY_HOST_DEVICE std::span<const Shortcut> row(Node v) const { return asked_.hierarchy.up[v]; }
  NETFRAY_HOST_DEVICE Count place(const Shortcut& one) const {
    return &one - asked_.hierarchy.up.all.data();
  }
  NETFRAY_HOST_DEVICE Count place(Node v) const { return asked_.hierarchy.up.all.size() + v; }
  NETFRAY_HOST_DEVICE Value& distance(Node v) const {
    return by_node_[Count{2} * (v - batch_.root)];
  }
  NETFRAY_HOST_DEVICE Value& paths(Node v) const {
    return by_node_[Count{2} * (v - batch_.root) + 1];
  }

  // `then` for the sources whose shortest climb to the shortcut's upper end may take it.
  NETFRAY_HOST_DEVICE Value if_climbed(Node v, const Shortcut& up, const Value& then) const {
    return if_equal(sweep_.climbed(depth(v)) + up.length, sweep_.climbed(up.depth), then, 0);
  }

  // `then` for the sources that have a shortest path to the node which only climbs.
  NETFRAY_HOST_DEVICE Value if_peak(Node v, const Value& then, const Value& otherwise) const {
    return sweep_.if_above(v, if_equal(sweep_.climbed(depth(v)), distance(v), then, 0), otherwise);
  }

  NETFRAY_HOST_DEVICE void count_climbs() {
    for (Node v = batch_.end; v-- > batch_.root;) {
      if (!sweep_.on_climb(v)) continue;
      climbs_[depth(v)] = if_equal(batch_.sources, v, 1, climbs_[depth(v)]);
      const Value own = sweep_.if_above(v, climbs_[depth(v)], 0);
      for (const Shortcut& up : row(v))
        climbs_[up.depth] = climbs_[up.depth] + if_climbed(v, up, own * up.paths);
    }
  }

  NETFRAY_HOST_DEVICE void count_paths() {
    for (Node v = batch_.root; v < batch_.end; ++v) {
      distance(v) = sweep_.descend(v);
      Value all = 0;
      if (sweep_.on_climb(v)) all = if_peak(v, climbs_[depth(v)], 0);
      for (const Shortcut& down : row(v)) {
        all = all + if_equal(distance(down.node) + down.length, distance(v),
                             paths(down.node) * down.paths, 0);
      }
      paths(v) = all;
    }
  }

  template <class Add>
  NETFRAY_HOST_DEVICE void share_descents(const Add& add) {
    for (Node v = batch_.end; v-- > batch_.root;) {
      Value& beyond = beyond_[depth(v)];
      add(place(v), Team::sum(beyond * paths(v)));
      Value ending = weights_ * asked_.weights[v];
      if (v >= batch_.first) ending = if_below(v, batch_.sources, ending, 0);
      const Value each = ending / paths(v) + beyond;
      beyond = 0;
      if (sweep_.on_climb(v)) onward_[depth(v)] = if_peak(v, each, onward_[depth(v)]);
      for (const Shortcut& down : row(v)) {
        const Value passed =
            if_equal(distance(down.node) + down.length, distance(v), each * down.paths, 0);
        beyond_[down.depth] = beyond_[down.depth] + passed;
        add(place(down), Team::sum(passed * paths(down.node)));
      }
    }
  }

  template <class Add>
  NETFRAY_HOST_DEVICE void share_climbs(const Add& add) {
    for (Node v = batch_.root; v < batch_.end; ++v) {
      if (!sweep_.on_climb(v)) continue;
      const Value own = sweep_.if_above(v, climbs_[depth(v)], 0);
      Value higher = 0;
      for (const Shortcut& up : row(v)) {
        const Value passed = if_climbed(v, up, onward_[up.depth] * up.paths);
        higher = higher + passed;
        add(place(up), Team::sum(passed * own));
      }
      add(place(v), Team::sum(if_equal(batch_.sources, v, 0, higher * own)));
      onward_[depth(v)] = onward_[depth(v)] + sweep_.if_above(v, higher, 0);
    }
  }

  SweptBatch<Team> batch_;
  Value weights_;
  DistanceSweep<Team> sweep_;
  SweptPairs asked_;
  // By depth. The last two are pairs for each path that arrives.
  Slots<Team> climbs_;  ///< the shortest climbs to each source's ancestor
  Slots<Team> beyond_;  ///< those that descend further from an ancestor of the present node
  Slots<Team> onward_;  ///< those that a climb to each source's ancestor goes on to
  Slots<Team> by_node_;
};

}  // namespace netfray::paths
