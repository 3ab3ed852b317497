#pragma once

// What one source adds to each node or link. A class here needs bytes(graph) of scratch. Its
// add(source, sums, arcs) adds at most once to each sum, and says whether it has finished; if not,
// it has followed about so many arcs, and the next call carries on.

#include <cmath>

#include "compute/detours.hpp"

namespace netfray::paths {

/// What each node counts for as a target of one source.
class Targets {
 public:
  NETFRAY_HOST_DEVICE static Count bytes(const TreeGraph& graph) {
    return graph.trips.offsets == nullptr ? 0 : TreeScratch::bytes(graph.nodes, sizeof(double));
  }

  NETFRAY_HOST_DEVICE Targets(const TreeGraph& graph, TreeScratch& scratch)
      : amounts_(graph.trips.offsets == nullptr ? nullptr : scratch.take<double>()) {}

  NETFRAY_HOST_DEVICE void start(const TreeGraph& graph, Node source) {
    if (amounts_ == nullptr) return;
    for (const Arc& trip : trips_) amounts_[trip.node] = 0;
    trips_ = graph.trips[source];
    for (const Arc& trip : trips_) amounts_[trip.node] = trip.length;
  }

  NETFRAY_HOST_DEVICE double operator[](Node v) const {
    return amounts_ == nullptr ? 1 : amounts_[v];
  }

 private:
  double* amounts_;
  std::span<const Arc> trips_;
};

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
                              PathTree::kBytesPerNode + sizeof(PathCount) + sizeof(double)) +
           Targets::bytes(graph);
  }

  NETFRAY_HOST_DEVICE PairShares(const TreeGraph& graph, TreeScratch scratch)
      : tree_(graph, scratch),
        paths_(scratch.take<PathCount>()),
        beyond_(scratch.take<double>()),
        amounts_(graph, scratch) {}

  NETFRAY_HOST_DEVICE bool add(TreeSource source, double* sums, Count /*arcs*/) {
    tree_.grow(source.node);
    amounts_.start(tree_.graph(), source.node);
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
      const double pairs = source.weight * amounts_[v] + through;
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
  Targets amounts_;
};

/// What the source's sum of 1/d loses with each item.
class Losses {
 public:
  NETFRAY_HOST_DEVICE static Count bytes(const TreeGraph& graph) {
    return TreeScratch::bytes(graph.nodes, sizeof(double)) + Targets::bytes(graph) +
           Detours::bytes(graph);
  }

  NETFRAY_HOST_DEVICE Losses(const TreeGraph& graph, TreeScratch scratch)
      : inverses_(scratch.take<double>()), amounts_(graph, scratch), detours_(graph, scratch) {}

  NETFRAY_HOST_DEVICE bool add(TreeSource source, double* sums, Count arcs) {
    const TreeGraph& graph = detours_.graph();
    if (next_ == 0) {
      detours_.grow(source.node);
      amounts_.start(graph, source.node);
      double closeness = 0;
      for (Node place = 1; place < detours_.size(); ++place)
        closeness += inverses_[place] = amounts_[detours_.node(place)] / detours_.distance(place);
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

  double* inverses_;  ///< by place: the amount over the distance
  Targets amounts_;
  Detours detours_;
  Node next_ = 0;  ///< the place to carry on at, or 0 between sources
};

/// How the trips from the source fare: each TripSum.
class TripFates {
 public:
  NETFRAY_HOST_DEVICE static Count bytes(const TreeGraph& graph) {
    return TreeScratch::bytes(graph.nodes, PathTree::kBytesPerNode);
  }

  NETFRAY_HOST_DEVICE TripFates(const TreeGraph& graph, TreeScratch scratch)
      : tree_(graph, scratch) {}

  NETFRAY_HOST_DEVICE bool add(TreeSource source, double* sums, Count /*arcs*/) {
    tree_.grow(source.node);
    double own[kTripSums]{};
    for (const Arc& trip : tree_.graph().trips[source.node]) {
      const double amount = trip.length;
      const double distance = tree_.distance(trip.node);
      own[distance < kFar ? kTripsServed : kTripsLost] += amount;
      if (distance >= kFar) continue;
      own[kTripCloseness] += amount / distance;
      own[kTripDistances] += amount * distance;
    }
    for (int i = 0; i < kTripSums; ++i) sums[i] += own[i];
    return true;
  }

 private:
  PathTree tree_;
};

/// What the source's sum of 1/d gains with each new arc. If the arc brings a node no closer, it
/// brings none that lie beyond that node (Ausiello et al. 1991), so whole subtrees are passed over.
class Gains {
 public:
  NETFRAY_HOST_DEVICE static Count bytes(const TreeGraph& graph) {
    return TreeScratch::bytes(graph.nodes, PathTree::kBytesPerNode) + Targets::bytes(graph);
  }

  NETFRAY_HOST_DEVICE Gains(const TreeGraph& graph, TreeScratch scratch)
      : tree_(graph, scratch), amounts_(graph, scratch) {}

  NETFRAY_HOST_DEVICE bool add(TreeSource source, double* sums, Count arcs) {
    const TreeGraph& graph = tree_.graph();
    if (next_ == 0) {
      tree_.grow(source.node);
      amounts_.start(graph, source.node);
    }
    for (Count followed = 0; next_ < graph.items; ++next_) {
      if (followed > arcs) return false;
      const NewArc arc = graph.new_arcs[next_];
      const double to_head = tree_.distance(arc.tail) + arc.length;
      const Beyond* at = &graph.beyond[arc.head];
      double gain = 0;
      for (const Beyond* const end = at + at->size; at < end; ++followed) {
        const double before = tree_.distance(at->node);
        const double now = to_head + at->distance;
        if (now * kEquallyShort >= before) {
          at += at->size;
          continue;
        }
        gain += (before - now) / before * (amounts_[at->node] / now);
        ++at;
      }
      sums[next_] += gain;
    }
    next_ = 0;
    return true;
  }

 private:
  PathTree tree_;
  Targets amounts_;
  Count next_ = 0;  ///< the item to carry on at, or 0 between sources
};

/// Gives call(std::type_identity<the class that adds up this sum>).
template <class Call>
auto with_terms(TreeSum sum, const Call& call) {
  switch (sum) {
    case TreeSum::losses: return call(std::type_identity<Losses>());
    case TreeSum::trips: return call(std::type_identity<TripFates>());
    case TreeSum::gains: return call(std::type_identity<Gains>());
    default: return call(std::type_identity<PairShares>());
  }
}

}  // namespace netfray::paths
