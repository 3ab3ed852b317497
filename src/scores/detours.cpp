// A loss moves a node away from a source only if every shortest path between them leads through
// it, that is, if it dominates the node. So for each source, an item needs a search of only the
// nodes below it in the tree of dominators, entered from their neighbours outside. A node has at
// most as many dominators as its distance, and in most networks very few.

#include <algorithm>
#include <span>
#include <utility>

#include "compute/thread_sums.hpp"
#include "core/packing.hpp"
#include "graph/components.hpp"
#include "scores/losses.hpp"

namespace netfray {
namespace {

constexpr Node kFar = ~Node{0};

// One thread's scratch.
class Detours {
 public:
  Detours(const Graph& graph, const Adjacency& rows, std::span<const Count> inverse, bool links)
      : graph_(graph),
        rows_(rows),
        inverse_(inverse),
        links_(links),
        at_(graph.nodes),
        below_(graph.nodes),
        by_place_(graph.nodes),
        waiting_(graph.nodes) {}

  void add_source(Node source, std::vector<Wide>& lost, const Workers& workers) {
    find_dominators(source);
    lay_out_subtrees();
    if (!links_) lost[source] += below_[source].closeness;
    for (const Node v : std::span(reached_).subspan(1)) {
      if (links_ && at_[v].parents > 1) continue;
      Wide& loss = lost[links_ ? edge_between(v, at_[v].dominator) : v];
      loss += below_[v].closeness;
      if (!links_ && below_[v].size == 1) continue;
      workers.throw_if_stopped();
      find_entries(v);
      if (!entries_.empty()) loss -= regained(v);
    }
  }

 private:
  struct Entry {
    Node distance = kFar;
    Node dominator = 0;  // the nearest
    Node parents = 0;    // neighbours closer to the source
    Node place = 0;      // a subtree has consecutive places, its root first
  };
  struct Places {
    Node lowest = kFar;
    Node highest = 0;
    void take_in(Places other) {
      lowest = std::min(lowest, other.lowest);
      highest = std::max(highest, other.highest);
    }
    bool holds(Places other) const { return lowest <= other.lowest && other.highest <= highest; }
  };
  struct Subtree {
    Wide closeness = 0;  // to the source
    Node size = 1;
    Places neighbours{};  // of all its nodes
  };
  struct Arrival {
    Node distance;
    Node node;
  };

  void find_dominators(Node source) {
    std::ranges::fill(at_, Entry{});
    at_[source] = {.distance = 0, .dominator = source};
    reached_ = {source};
    for (Node head = 0; head < reached_.size(); ++head) {
      const Node v = reached_[head];
      const Node next = at_[v].distance + 1;
      below_[v] = {.closeness = inverse_[next - 1]};
      for (const Node u : rows_.neighbours(v)) {
        Entry& entry = at_[u];
        if (entry.distance < next) continue;
        if (entry.parents++ == 0) reached_.push_back(u);
        entry.dominator = entry.parents == 1 ? v : common_dominator(v, entry.dominator);
        entry.distance = next;
      }
    }
  }

  Node common_dominator(Node a, Node b) const {
    while (a != b && at_[b].distance > 0) {
      Node& deeper = at_[a].distance > at_[b].distance ? a : b;
      deeper = at_[deeper].dominator;
    }
    return b;
  }

  void lay_out_subtrees() {
    for (Node i = graph_.nodes; --i > 0;) {
      const Node v = reached_[i];
      Subtree& above = below_[at_[v].dominator];
      at_[v].place = above.size;  // counted from its dominator's, for now
      above.size += below_[v].size;
      above.closeness += below_[v].closeness;
    }
    for (const Node v : reached_) by_place_[at_[v].place += at_[at_[v].dominator].place] = v;
    for (Node i = graph_.nodes; --i > 0;) {
      const Node v = reached_[i];
      if (at_[v].dominator == reached_[0] && below_[v].size == 1) continue;  // never asked for
      Places seen = below_[v].neighbours;
      for (const Node u : rows_.neighbours(v)) seen.take_in({at_[u].place, at_[u].place});
      below_[v].neighbours = seen;
      below_[at_[v].dominator].neighbours.take_in(seen);
    }
  }

  // The ways into a subtree that are left without its root, or without the link above the root.
  void find_entries(Node root) {
    const Places inside{at_[root].place, at_[root].place + below_[root].size - 1};
    const auto look_at = [&](Node v, Node but) {
      Node nearest = kFar;
      for (const Node u : rows_.neighbours(v)) {
        const bool outside = at_[u].place - inside.lowest >= below_[root].size;
        nearest = std::min(nearest, outside && u != but ? at_[u].distance : kFar);
      }
      if (nearest != kFar) entries_.push_back({nearest + 1, v});
    };
    entries_.clear();
    if (links_) look_at(root, at_[root].dominator);
    for (Node place = inside.lowest + 1; place <= inside.highest;) {
      const Node v = by_place_[place];
      const bool closed = inside.holds(below_[v].neighbours);
      if (!closed) look_at(v, kFar);
      place += closed ? below_[v].size : 1;
    }
  }

  // A breadth-first search of the subtree, which each entry joins at its own distance.
  Wide regained(Node root) {
    std::ranges::sort(entries_, std::greater(), &Arrival::distance);
    const auto members = std::span(by_place_).subspan(at_[root].place, below_[root].size);
    for (const Node v : members.subspan(links_ ? 0 : 1)) waiting_[v] = 1;
    Node* const queue = queue_.data();
    Node head = 0;
    Node end = 0;
    const auto arrive = [&](Node v) {  // no branch: it would be guessed wrong
      queue[end] = v;
      end += std::exchange(waiting_[v], 0);
    };
    Wide closeness = 0;
    for (Node distance = 0; head < end || !entries_.empty(); ++distance) {
      if (head == end) distance = entries_.back().distance;
      for (; !entries_.empty() && entries_.back().distance == distance; entries_.pop_back())
        arrive(entries_.back().node);
      if (head < end) closeness += Wide{end - head} * inverse_[distance];
      for (const Node level_end = end; head < level_end; ++head) {
        for (const Node u : rows_.neighbours(queue[head])) arrive(u);
      }
    }
    for (const Node v : members) waiting_[v] = 0;
    return closeness;
  }

  Count edge_between(Node a, Node b) const {
    return std::ranges::lower_bound(graph_.edges, Edge{std::min(a, b), std::max(a, b)}) -
           graph_.edges.begin();
  }

  const Graph& graph_;
  const Adjacency& rows_;
  std::span<const Count> inverse_;
  bool links_;
  std::vector<Entry> at_;
  std::vector<Subtree> below_;
  std::vector<Node> reached_;  ///< nearest first
  std::vector<Node> by_place_;
  std::vector<Node> waiting_;  ///< 1 for a node of the subtree that no detour has reached yet
  std::vector<Node> queue_ = std::vector<Node>(graph_.nodes);
  std::vector<Arrival> entries_;
};

}  // namespace

double detour_seconds(Node nodes, Count edges) {
  return 8e-8 * nodes * static_cast<double>(nodes + edges);
}

std::vector<Wide> losses_by_detours(const Workers& workers, const Graph& graph, bool links,
                                    const Journal& journal) {
  const Adjacency rows = adjacency(graph);
  std::vector<Count> inverse(graph.nodes);
  for (Node d = 1; d < graph.nodes; ++d) inverse[d] = fixed_inverse(d);
  std::vector<Wide> total(item_count(graph, links));
  const auto from_sources = [&](Count first, Count end) {
    ThreadSums shares(total.size());
    workers.for_each_with(end - first, [&]() -> Workers::Task {
      return [&, &lost = shares.add(),
              detours = Detours(graph, rows, inverse, links)](std::size_t i) mutable {
        detours.add_source(first + i, lost, workers);
        journal.progress(static_cast<double>(first + i + 1) / graph.nodes);
      };
    });
    return shares.total();
  };

  // A round is some seconds' work, but each one's entry is as large as the result.
  const auto rounds =
      static_cast<Count>(std::clamp(detour_seconds(graph.nodes, graph.edges.size()), 1.0, 256.0));
  for (Count round = 0; round < rounds; ++round) {
    const std::vector<Wide> part = journaled(journal, [&] {
      return from_sources(graph.nodes * round / rounds, graph.nodes * (round + 1) / rounds);
    });
    std::ranges::transform(total, part, total.begin(), std::plus());
  }
  return total;
}

}  // namespace netfray
