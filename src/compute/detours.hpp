#pragma once

// How the distances from one source, along lengths or directions, grow when a node or link is lost.
// A node moves away only if every shortest path to it leads through the item, that is, if the item
// dominates it. So an item needs a search of only its subtree in the tree of dominators. And a
// detour that reaches a node delays all that it dominates by no more, so the search takes whole
// subtrees at a time, and follows only the arcs across the tree.

#include "compute/trees.hpp"

namespace netfray::paths {

/// Nodes are known by their places: a subtree has consecutive ones, its root first, and the source
/// has place 0.
class Detours {
  struct Dominance {
    Node rank;       // in the order of the search
    Node dominator;  // the nearest
    Node link;       // the one link into it that shortest paths take, or kNoItem
    Node size;       // of its subtree
  };

  struct Place {
    Node node;
    Node size;
    Node above;   // its dominator's place
    double back;  // the length of its arc to that, or kFar
  };

  // The arcs that do not join a node to its dominator, in the order of the place at one end.
  struct Crossings {
    Node* offsets;
    Node* others;
    struct Rest {
      Node own;
      double length;
    }* rest;
  };

 public:
  static constexpr Node kNoItem = ~Node{0};

  NETFRAY_HOST_DEVICE static Count bytes(const TreeGraph& graph) {
    constexpr Count kPerNode = PathTree::kBytesPerNode + sizeof(Dominance) + sizeof(Place) +
                               3 * sizeof(Node) + 2 * sizeof(double) + sizeof(bool);
    return TreeScratch::bytes(graph.nodes, kPerNode) +
           TreeScratch::bytes(graph.arcs, sizeof(Node) + sizeof(Crossings::Rest)) *
               (graph.directed() ? 2 : 1);
  }

  NETFRAY_HOST_DEVICE Detours(const TreeGraph& graph, TreeScratch scratch)
      : tree_(graph, scratch),
        at_(scratch.take<Dominance>()),
        place_(scratch.take<Node>()),
        places_(scratch.take<Place>()),
        distances_(scratch.take<double>()),
        delays_(scratch.take(kFar)),
        settled_(scratch.take<bool>()),
        out_(take_crossings(graph, scratch)),
        in_(graph.directed() ? take_crossings(graph, scratch) : out_) {}

  NETFRAY_HOST_DEVICE const TreeGraph& graph() const { return tree_.graph(); }
  NETFRAY_HOST_DEVICE Node size() const { return tree_.size(); }
  NETFRAY_HOST_DEVICE Node node(Node place) const { return places_[place].node; }
  NETFRAY_HOST_DEVICE double distance(Node place) const { return distances_[place]; }

  /// The node at a place, or else the link that dominates it, if one does.
  NETFRAY_HOST_DEVICE Node item(Node place) const {
    return graph().links ? at_[node(place)].link : node(place);
  }

  NETFRAY_HOST_DEVICE void grow(Node source) {
    tree_.grow(source);
    lay_out_dominators();
    list_crossings(graph().out, out_, true);
    if (graph().directed()) list_crossings(graph().in, in_, false);
  }

  /// For the loss of item(root), calls moved(begin, end, delay) on ranges of places that cover its
  /// subtree. Those that are cut off have the delay kFar. Gives the arcs and nodes that it looked
  /// at.
  template <class Moved>
  NETFRAY_HOST_DEVICE Count search(Node root, const Moved& moved) {
    const Node end = root + places_[root].size;
    const Node first = graph().links ? root : root + 1;
    NodeQueue& queue = tree_.queue();
    for (Node i = in_.offsets[first], last = in_.offsets[end]; i < last; ++i) {
      if (in_.others[i] - root >= end - root)
        offer(in_.others[i], in_.rest[i].own, in_.rest[i].length);
    }
    const Count looks = in_.offsets[end] - in_.offsets[first] + 1;
    if (queue.empty()) return moved(root, end, kFar), looks;

    while (!queue.empty()) {
      const Node head = queue.pop();
      if (settled_[head]) continue;
      const double delay = delays_[head];
      const Place& own = places_[head];
      const auto is_left = [&](Node place) {
        return (place - first < end - first) & (place - head >= own.size);
      };
      for_each_unsettled(head, [&](Node begin, Node stop) {
        moved(begin, stop, delay);
        for (Node i = out_.offsets[begin], last = out_.offsets[stop]; i < last; ++i) {
          if (is_left(out_.others[i]))
            offer(out_.rest[i].own, out_.others[i], delay + out_.rest[i].length);
        }
      });
      if (is_left(own.above) && own.back < kFar) offer(head, own.above, delay + own.back);
      for (Node place = head; place < head + own.size; ++place) settled_[place] = true;
    }
    for_each_unsettled(root, [&](Node begin, Node stop) { moved(begin, stop, kFar); });
    for (Node place = root; place < end; ++place) settled_[place] = false, delays_[place] = kFar;
    return 2 * looks + end - root;
  }

 private:
  NETFRAY_HOST_DEVICE static Crossings take_crossings(const TreeGraph& graph,
                                                      TreeScratch& scratch) {
    return {scratch.take<Node>(), scratch.take_for<Node>(graph.arcs),
            scratch.take_for<Crossings::Rest>(graph.arcs)};
  }

  NETFRAY_HOST_DEVICE void lay_out_dominators() {
    at_[tree_[0]] = {0, tree_[0], kNoItem, 1};
    for (Node i = 1; i < size(); ++i) {
      Dominance own{i, kNoItem, kNoItem, 1};
      tree_.for_each_parent(tree_[i], [&](Node parent, Node link) {
        own.link = own.dominator == kNoItem ? link : kNoItem;
        own.dominator = own.dominator == kNoItem ? parent : common_dominator(parent, own.dominator);
      });
      at_[tree_[i]] = own;
    }
    for (Node i = size(); --i > 0;) {
      Dominance& above = at_[at_[tree_[i]].dominator];
      place_[tree_[i]] = above.size;  // counted from its dominator's, for now
      above.size += at_[tree_[i]].size;
    }
    place_[tree_[0]] = 0;
    for (Node i = 0; i < size(); ++i) {
      const Node v = tree_[i];
      const Node above = place_[at_[v].dominator];
      places_[place_[v] += above] = {v, at_[v].size, above, kFar};
      distances_[place_[v]] = tree_.distance(v);
    }
  }

  NETFRAY_HOST_DEVICE Node common_dominator(Node a, Node b) const {
    while (a != b && at_[b].rank > 0) {
      Node& later = at_[a].rank > at_[b].rank ? a : b;
      later = at_[later].dominator;
    }
    return b;
  }

  NETFRAY_HOST_DEVICE void list_crossings(ArcRows rows, Crossings list, bool outward) {
    Node count = 0;
    for (Node place = 0; place < size(); ++place) {
      list.offsets[place] = count;
      const Node v = node(place);
      const Node dominator = at_[v].dominator;
      double back = kFar;
      for (const Arc& arc : rows[v]) {  // no branches: they would be guessed wrong
        list.others[count] = place_[arc.node];
        list.rest[count] = {place, arc.length};
        count += (arc.node != dominator) & (at_[arc.node].dominator != v) &
                 (outward || tree_.distance(arc.node) < kFar);
        back = std::min(back, arc.length + (arc.node != dominator) * kFar);
      }
      if (outward) places_[place].back = back;
    }
    list.offsets[size()] = count;
  }

  // `further` is an arc's length, plus the delay of its first end.
  NETFRAY_HOST_DEVICE void offer(Node from, Node to, double further) {
    const double delay = std::max(distances_[from] - distances_[to] + further, 0.0);
    const double old = delays_[to];
    if (delay < old && !settled_[to]) tree_.queue().lower(to, delays_[to] = delay, old == kFar);
  }

  // What is settled of a subtree is whole subtrees within it.
  template <class Visit>
  NETFRAY_HOST_DEVICE void for_each_unsettled(Node head, const Visit& visit) const {
    for (Node begin = head, end = head + places_[head].size; begin < end;) {
      Node stop = begin;
      while (stop < end && !settled_[stop]) ++stop;
      if (stop > begin) visit(begin, stop);
      begin = stop < end ? stop + places_[stop].size : end;
    }
  }

  PathTree tree_;
  Dominance* at_;
  Node* place_;  ///< stale for a node that was not reached
  // By place.
  Place* places_;
  double* distances_;
  double* delays_;  ///< the least that was offered
  bool* settled_;
  Crossings out_;
  Crossings in_;
};

}  // namespace netfray::paths
