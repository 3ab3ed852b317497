#pragma once

// What one source adds to each node or link. A class here needs bytes(graph) of scratch. Its
// add(source, sums, arcs) adds at most once to each sum, and says whether it has finished; if not,
// it has followed about so many arcs, and the next call carries on.

#include <cmath>

#include "compute/detours.hpp"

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
  NETFRAY_HOST_DEVICE static Count bytes(const TreeGraph& graph) {
    return TreeScratch::bytes(graph.nodes,
                              PathTree::kBytesPerNode + sizeof(PathCount) + sizeof(double));
  }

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

/// What the source's sum of 1/d loses with each item.
class Losses {
 public:
  NETFRAY_HOST_DEVICE static Count bytes(const TreeGraph& graph) {
    return TreeScratch::bytes(graph.nodes, sizeof(double)) + Detours::bytes(graph);
  }

  NETFRAY_HOST_DEVICE Losses(const TreeGraph& graph, TreeScratch scratch)
      : inverses_(scratch.take<double>()), detours_(graph, scratch) {}

  NETFRAY_HOST_DEVICE bool add(TreeSource source, double* sums, Count arcs) {
    const TreeGraph& graph = detours_.graph();
    if (next_ == 0) {
      detours_.grow(source.node);
      double closeness = 0;
      for (Node place = 1; place < detours_.size(); ++place)
        closeness += inverses_[place] = 1 / detours_.distance(place);
      if (!graph.links) sums[source.node] += closeness;
      next_ = 1;
    }
    for (Count followed = 0; next_ < detours_.size(); ++next_) {
      if (followed > arcs) return false;
      const Node item = detours_.item(next_);
      if (item == Detours::kNoItem || graph.wanted[item] == 0) continue;
      double lost = 0;
      followed += detours_.search(next_, [&](Node begin, Node end, double delay) {
        lost += loss(begin, end, delay);
        followed += end - begin;
      });
      sums[item] += lost;
    }
    next_ = 0;
    return true;
  }

 private:
  NETFRAY_HOST_DEVICE double loss(Node begin, Node end, double delay) const {
    double lost = 0;
    for (Node place = begin; place < end; ++place) {
      const double before = detours_.distance(place);
      if (delay == kFar) {
        lost += inverses_[place];
      } else if (delay > before * (kEquallyShort - 1)) {
        lost += delay / (before + delay) * inverses_[place];
      }
    }
    return lost;
  }

  double* inverses_;  ///< of the distances, by place
  Detours detours_;
  Node next_ = 0;  ///< the place to carry on at, or 0 between sources
};

}  // namespace netfray::paths
