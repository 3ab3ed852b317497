#pragma once

// The shortest paths from one source, along lengths or directions. One thread of either back end
// runs this same code, so both get the same bits.

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "compute/paths.hpp"

namespace netfray::paths {

/// Two paths are equally short if one is at most this many times as long as the other.
inline constexpr double kEquallyShort = 1 + 1e-10;

struct Arc {
  double length;
  Node node;  ///< at its other end
  Node link;  ///< its position in Graph::edges
};

/// Does not own its arrays, which lie in the memory of a back end.
struct ArcRows {
  const Count* offsets;
  const Arc* arcs;

  NETFRAY_HOST_DEVICE std::span<const Arc> operator[](Node v) const {
    return {arcs + offsets[v], arcs + offsets[v + 1]};
  }

  NETFRAY_HOST_DEVICE void prefetch([[maybe_unused]] Node v) const {
#ifndef __CUDA_ARCH__
    __builtin_prefetch(arcs + offsets[v]);
    __builtin_prefetch(arcs + offsets[v + 1] - 1);
#endif
  }
};

/// On undirected hops, the losses in a block of up to so many nodes come from a table of its
/// distances.
inline constexpr Node kLargestDistanceTable = 15'000;

/// What is summed over the sources.
enum class TreeSum { betweenness, losses, trips, gains };

/// So that a Node can count the arcs.
inline constexpr Count kMostTreeLinks = 2'000'000'000;

/// The items of TreeSum::trips: the sums of w/d, of w and of w d over the trips that have a path,
/// and of w over the others.
enum TripSum : std::uint8_t { kTripCloseness, kTripsServed, kTripDistances, kTripsLost, kTripSums };

/// A node in the tree of shortest paths from some root. A subtree's are consecutive, its root
/// first.
struct Beyond {
  double distance;
  Node node;
  Node size;  ///< of its subtree
};

/// An item of TreeSum::gains.
struct NewArc {
  double length;
  Count head;  ///< where the tree from its head begins
  Node tail;
};

/// A graph, and what is asked of its items.
struct TreeGraph {
  TreeSum sum;
  Node nodes;
  Count arcs;
  Count items;
  bool links;  ///< whether those are the items
  ArcRows out;
  ArcRows in;
  const double* shortest_in;     ///< by node
  const Node* leaves = nullptr;  ///< by node: those folded into it, for the betweenness of nodes
  const char* wanted = nullptr;  ///< by item; the sums of the others mean nothing
  /// By origin, with amounts for lengths. Without offsets, each pair counts once.
  ArcRows trips{};
  const NewArc* new_arcs = nullptr;  ///< by item
  std::span<const Beyond> beyond{};

  NETFRAY_HOST_DEVICE bool directed() const { return in.offsets != out.offsets; }
};

struct TreeSource {
  Node node;
  double weight;  ///< the nodes that it stands for
};

/// The terms of so many sources are added in order, and then added to the total. So neither threads
/// nor calls change a bit, if calls begin at its multiples.
inline constexpr Count kSourcesPerSum = 32;

/// All of it is on the host.
struct TreeCall {
  TreeGraph graph;
  std::span<const TreeSource> sources;
  std::span<const double> sums;  ///< by item, so far
};

/// The sums, with the terms of these sources added.
std::vector<double> add_trees(const Backend& backend, const TreeCall& call);

/// Cuts one thread's memory into arrays, each with a few places more than there are nodes or arcs.
class TreeScratch {
 public:
  static constexpr Count bytes(Count items, Count each) { return places(items) * each; }

  NETFRAY_HOST_DEVICE TreeScratch(std::byte* memory, Node nodes) : next_(memory), nodes_(nodes) {}

  template <class T>
  NETFRAY_HOST_DEVICE T* take(T value = {}) {
    T* const array = take_for<T>(nodes_);
    for (Count i = 0; i < places(nodes_); ++i) array[i] = value;
    return array;
  }

  /// With arbitrary contents.
  template <class T>
  NETFRAY_HOST_DEVICE T* take_for(Count items) {
    return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes(items, sizeof(T))));
  }

 private:
  static constexpr Count places(Count items) { return (items + 15) / 8 * 8; }

  std::byte* next_;
  Node nodes_;
};

/// A heap with four children to an entry, whose keys may be lowered.
class NodeQueue {
 public:
  static constexpr Count kBytesPerNode = sizeof(double) + 2 * sizeof(Node);

  NETFRAY_HOST_DEVICE explicit NodeQueue(TreeScratch& scratch)
      : keys_(scratch.take(kFar)), nodes_(scratch.take<Node>()), places_(scratch.take<Node>()) {}

  NETFRAY_HOST_DEVICE bool empty() const { return size_ == 0; }

  NETFRAY_HOST_DEVICE void lower(Node v, double key, bool is_new) {
    Count place = is_new ? size_++ : places_[v];
    for (Count above = 0; place > 0 && keys_[above = (place - 1) / 4] > key; place = above)
      put(place, nodes_[above], keys_[above]);
    put(place, v, key);
  }

  NETFRAY_HOST_DEVICE Node pop() {
    const Node top = nodes_[0];
    const double key = keys_[--size_];
    keys_[size_] = kFar;  // as are all past the end, so that four can always be compared
    Count place = 0;
    for (Count first = 1; first < size_; first = 4 * place + 1) {
      const Count left = first + (keys_[first + 1] < keys_[first] ? 1 : 0);
      const Count right = first + 2 + (keys_[first + 3] < keys_[first + 2] ? 1 : 0);
      const Count least = keys_[right] < keys_[left] ? right : left;
      if (keys_[least] >= key) break;
      put(place, nodes_[least], keys_[least]);
      place = least;
    }
    if (size_ > 0) put(place, nodes_[size_], key);
    return top;
  }

 private:
  NETFRAY_HOST_DEVICE void put(Count place, Node v, double key) {
    keys_[place] = key;
    nodes_[place] = v;
    places_[v] = static_cast<Node>(place);
  }

  double* keys_;
  Node* nodes_;
  Node* places_;
  Count size_ = 0;
};

/// A path's length with one more arc. It always grows, so that shortest paths have no cycle even
/// where an arc is too short to show in the sum.
NETFRAY_HOST_DEVICE inline double extended(double distance, double length) {
  const double least = distance * 0x1p-52;
  return distance + (length > least ? length : least);
}

/// Dijkstra's search. It notes where paths may tie, and elsewhere only the last arc of the one
/// path.
class PathTree {
  struct LastArc {
    Node parent;
    Node link;
  };

 public:
  static constexpr Count kBytesPerNode =
      NodeQueue::kBytesPerNode + sizeof(double) + sizeof(LastArc) + 2 * sizeof(Node) + sizeof(bool);

  NETFRAY_HOST_DEVICE PathTree(const TreeGraph& graph, TreeScratch& scratch)
      : graph_(graph),
        queue_(scratch),
        distances_(scratch.take(kFar)),
        last_(scratch.take<LastArc>()),
        order_(scratch.take<Node>()),
        waiting_(scratch.take<Node>()),
        tied_(scratch.take<bool>()) {}

  NETFRAY_HOST_DEVICE const TreeGraph& graph() const { return graph_; }
  NETFRAY_HOST_DEVICE double distance(Node v) const { return distances_[v]; }
  NETFRAY_HOST_DEVICE bool may_tie(Node v) const { return tied_[v]; }

  /// The nodes that were reached, the source first and each after its parents.
  NETFRAY_HOST_DEVICE Node size() const { return size_; }
  NETFRAY_HOST_DEVICE Node operator[](Node i) const { return order_[i]; }

  /// Empty between searches, for others to use.
  NETFRAY_HOST_DEVICE NodeQueue& queue() { return queue_; }

  NETFRAY_HOST_DEVICE void grow(Node source) {
    for (Node i = 0; i < size_; ++i) distances_[order_[i]] = kFar;
    distances_[source] = 0;
    waiting_[0] = source;
    for (Node left = settle_in_rounds(); left > 0; --left)
      queue_.lower(waiting_[left - 1], distance(waiting_[left - 1]), true);
    while (!queue_.empty()) {
      follow_arcs(order_[size_++] = queue_.pop(), [&](Node u, double offer, double old) {
        if (offer < old) queue_.lower(u, offer, old == kFar);
      });
    }
  }

  /// Calls visit(node, link) for the last arc of each shortest path to a node other than the
  /// source.
  template <class Visit>
  NETFRAY_HOST_DEVICE void for_each_parent(Node v, const Visit& visit) const {
    if (!tied_[v]) return visit(last_[v].parent, last_[v].link);
    const double own = distance(v);
    for (const Arc& arc : graph_.in[v]) {
      const double before = distance(arc.node);
      if (before < own && before + arc.length <= own * kEquallyShort) visit(arc.node, arc.link);
    }
  }

 private:
  static constexpr double kMayTie = kEquallyShort * kEquallyShort;
  static constexpr Count kLooksPerNode = 32;  // as long as a turn in the queue takes

  // A round settles each waiting node that even the nearest could not bring closer by its shortest
  // arc in (Crauser et al. 1998). That needs no queue and no branch, but may settle too few, and
  // then gives how many still wait.
  NETFRAY_HOST_DEVICE Node settle_in_rounds() {
    Node* const waiting = waiting_;
    Node count = 1;
    Node size = 0;
    Count nearest = 0;  // positive doubles are in the order of their bits
    for (Count looks = 0; count > 0 && looks <= kLooksPerNode * (size + count);) {
      looks += count;
      const Node first = size;
      const auto bound = std::bit_cast<double>(std::exchange(nearest, ~Count{0}));
      for (const Node v : std::span(waiting, std::exchange(count, 0))) {
        const double own = distance(v);
        const Count settled = (own <= bound) | (own * kMayTie < bound + graph_.shortest_in[v]);
        order_[size] = waiting[count] = v;
        size += settled;
        count += 1 - settled;
        nearest = std::min(nearest, std::bit_cast<Count>(own) | -settled);
      }
      for (Node i = first; i < size; ++i) graph_.out.prefetch(order_[i]);
      for (Node i = first; i < size; ++i) {
        follow_arcs(order_[i], [&](Node u, double offer, double old) {
          waiting[count] = u;
          count += old >= kFar ? 1 : 0;
          nearest = std::min(nearest, std::bit_cast<Count>(offer));
        });
      }
    }
    size_ = size;
    return count;
  }

  template <class Offered>
  NETFRAY_HOST_DEVICE void follow_arcs(Node v, const Offered& offered) {
    const double own = distance(v);
    const Node spare = graph_.nodes;  // takes what is not to be kept, which saves a branch
    for (const Arc& arc : graph_.out[v]) {
      const Node u = arc.node;
      const double offer = extended(own, arc.length);
      const double old = distances_[u];
      tied_[offer > old * kMayTie ? spare : u] = offer * kMayTie >= old;
      last_[offer < old ? u : spare] = {v, arc.link};
      distances_[u] = std::min(offer, old);
      offered(u, offer, old);
    }
  }

  TreeGraph graph_;
  NodeQueue queue_;
  double* distances_;
  LastArc* last_;
  Node* order_;
  Node* waiting_;
  bool* tied_;
  Node size_ = 0;
};

}  // namespace netfray::paths
