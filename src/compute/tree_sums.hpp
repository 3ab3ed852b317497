#pragma once

// What one source adds to each node or link. A class here needs kBytesPerNode of scratch. Its
// add(source, sums, arcs) adds at most once to each sum, and says whether it has finished; if not,
// it has followed about so many arcs, and the next call carries on.

#include <cmath>

#include "compute/trees.hpp"

namespace netfray::paths {

/// The pairs from the source that pass through each item (Brandes 2001).
class PairShares {
  // A number of paths, which may pass 10^308: `units` times 2^`scale`.
  struct PathCount {
    double units = 0;
    int scale = 0;

    NETFRAY_HOST_DEVICE double in_scale(int other) const {
      return scale == other ? units : ldexp(units, scale - other);
    }

    NETFRAY_HOST_DEVICE void add(PathCount more) {
      const int top = scale > more.scale ? scale : more.scale;
      *this = {in_scale(top) + more.in_scale(top), top};
      if (units > 0x1p256) *this = {units * 0x1p-256, scale + 256};
    }
  };

 public:
  static constexpr Count kBytesPerNode =
      PathTree::kBytesPerNode + sizeof(PathCount) + sizeof(double);

  NETFRAY_HOST_DEVICE PairShares(const TreeGraph& graph, TreeScratch scratch)
      : tree_(graph, scratch), paths_(scratch.take<PathCount>()), beyond_(scratch.take<double>()) {}

  NETFRAY_HOST_DEVICE bool add(TreeSource source, double* sums, Count /*arcs*/) {
    tree_.grow(source.node);
    paths_[source.node] = {1};
    for (Node i = 1; i < tree_.size(); ++i) {
      PathCount paths;
      tree_.for_each_parent(tree_[i], [&](Node parent, Node) { paths.add(paths_[parent]); });
      paths_[tree_[i]] = paths;
      beyond_[tree_[i]] = 0;
    }
    const bool links = tree_.graph().links;
    const Node* const leaves = tree_.graph().leaves;
    double targets = tree_.size() + leaves[source.node];
    for (Node i = tree_.size(); --i > 0;) {
      const Node v = tree_[i];
      const double through = beyond_[v] + source.weight * leaves[v];
      if (!links) sums[v] += through;
      targets += leaves[v];
      const double pairs = source.weight + through;
      const PathCount all = paths_[v];
      tree_.for_each_parent(v, [&](Node parent, Node link) {
        const double share =
            tree_.may_tie(v) ? pairs * (paths_[parent].in_scale(all.scale) / all.units) : pairs;
        beyond_[parent] += share;
        if (links) sums[link] += share;
      });
    }
    if (!links) sums[source.node] += leaves[source.node] * (targets - 2);
    return true;
  }

 private:
  PathTree tree_;
  PathCount* paths_;
  double* beyond_;  ///< the pairs that pass through a node
};

/// What the source's sum of 1/d loses with each item. A loss moves a node away only if every
/// shortest path to it leads through the item, that is, if the item dominates it. So an item needs
/// a search of only its subtree in the tree of dominators.
class Losses {
  struct Dominance {
    Node rank;       // in the order of the search
    Node dominator;  // the nearest
    Node link;       // the one link into it that shortest paths take, or kSeveral
    Node size;       // of its subtree
  };

 public:
  static constexpr Count kBytesPerNode =
      PathTree::kBytesPerNode + sizeof(Dominance) + 2 * sizeof(Node) + sizeof(double);

  NETFRAY_HOST_DEVICE Losses(const TreeGraph& graph, TreeScratch scratch)
      : tree_(graph, scratch),
        at_(scratch.take<Dominance>()),
        place_(scratch.take<Node>()),
        by_place_(scratch.take<Node>()),
        detour_(scratch.take<double>()) {}

  NETFRAY_HOST_DEVICE bool add(TreeSource source, double* sums, Count arcs) {
    const TreeGraph& graph = tree_.graph();
    if (next_ == 0) {
      tree_.grow(source.node);
      lay_out_dominators();
      double closeness = 0;
      for (Node i = 1; i < tree_.size(); ++i) closeness += 1 / tree_.distance(tree_[i]);
      if (!graph.links) sums[source.node] += closeness;
      next_ = 1;
    }
    for (followed_ = 0; next_ < tree_.size(); ++next_) {
      if (followed_ > arcs) return false;
      const Node v = by_place_[next_];
      const Node item = graph.links ? at_[v].link : v;
      if (item != kSeveral && graph.wanted[item] != 0) sums[item] += loss(v);
    }
    next_ = 0;
    return true;
  }

 private:
  static constexpr Node kSeveral = ~Node{0};

  // A subtree gets consecutive places, its root first.
  NETFRAY_HOST_DEVICE void lay_out_dominators() {
    at_[tree_[0]] = {0, tree_[0], kSeveral, 1};
    for (Node i = 1; i < tree_.size(); ++i) {
      Dominance own{i, kSeveral, kSeveral, 1};
      tree_.for_each_parent(tree_[i], [&](Node parent, Node link) {
        own.link = own.dominator == kSeveral ? link : kSeveral;
        own.dominator =
            own.dominator == kSeveral ? parent : common_dominator(parent, own.dominator);
      });
      at_[tree_[i]] = own;
    }
    for (Node i = tree_.size(); --i > 0;) {
      Dominance& above = at_[at_[tree_[i]].dominator];
      place_[tree_[i]] = above.size;  // counted from its dominator's, for now
      above.size += at_[tree_[i]].size;
    }
    place_[tree_[0]] = 0;
    for (Node i = 1; i < tree_.size(); ++i)
      by_place_[place_[tree_[i]] += place_[at_[tree_[i]].dominator]] = tree_[i];
  }

  NETFRAY_HOST_DEVICE Node common_dominator(Node a, Node b) const {
    while (a != b && at_[b].rank > 0) {
      Node& later = at_[a].rank > at_[b].rank ? a : b;
      later = at_[later].dominator;
    }
    return b;
  }

  NETFRAY_HOST_DEVICE double loss(Node root) {
    const std::span<const Node> subtree(by_place_ + place_[root], at_[root].size);
    search_detours(root, subtree);
    double lost = 0;
    for (const Node v : subtree) {
      const double before = tree_.distance(v);
      if (detour_[v] > before * kEquallyShort)
        lost += detour_[v] < kFar ? (1 - before / detour_[v]) / before : 1 / before;
    }
    return lost;
  }

  // Without the root, or without the link above it, the subtree is entered from the nodes outside.
  NETFRAY_HOST_DEVICE void search_detours(Node root, std::span<const Node> subtree) {
    const TreeGraph& graph = tree_.graph();
    NodeQueue& queue = tree_.queue();
    const Node first = place_[root];
    const auto inside = [&](Node v) { return place_[v] - first < subtree.size(); };
    const Node gone = graph.links ? kSeveral : root;
    for (const Node v : subtree) {
      detour_[v] = kFar;
      if (v == gone) continue;
      double best = kFar;
      for (const Arc& arc : graph.in[v]) {
        const double offer = tree_.distance(arc.node) + arc.length;
        if (offer < best && !inside(arc.node) && arc.link != at_[root].link) best = offer;
      }
      followed_ += 2 * graph.in[v].size();
      if (best < kFar) queue.lower(v, detour_[v] = best, true);
    }
    while (!queue.empty()) {
      const Node v = queue.pop();
      for (const Arc& arc : graph.out[v]) {
        const double offer = detour_[v] + arc.length;
        const double old = detour_[arc.node];
        if (offer < old && inside(arc.node) && arc.node != gone)
          queue.lower(arc.node, detour_[arc.node] = offer, old == kFar);
      }
    }
  }

  PathTree tree_;
  Dominance* at_;
  Node* place_;  ///< stale for a node that was not reached, which is too far to matter
  Node* by_place_;
  double* detour_;
  Node next_ = 0;  ///< the place to carry on at, or 0 between sources
  Count followed_ = 0;
};

}  // namespace netfray::paths
