// A loss moves a node away from a source only if every shortest path between them leads through
// it, that is, if it dominates the node. So for each source, an item needs a search of only the
// nodes below it in the tree of dominators, entered from their neighbours outside. A node has at
// most as many dominators as its distance, and in most networks very few. A search from one
// member of a block stands for all the nodes behind it.

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "compute/rounds.hpp"
#include "compute/thread_sums.hpp"
#include "cpu/losses/blocks.hpp"
#include "graph/hops.hpp"

namespace netfray::cpu::losses {
namespace {

// One thread's scratch.
class HopDetours {
 public:
  HopDetours(const Block& block, bool links, std::span<const Wide> inverse)
      : block_(block), inverse_(inverse), links_(links) {}

  bool is_for(const Block& block) const { return &block == &block_; }

  void add_source(Node source, std::vector<Wide>& lost, const Workers& workers) {
    worth_.start(inverse_, block_.behind[source]);
    find_dominators(source);
    lay_out_subtrees();
    const std::vector<Count>& items = block_.part.items;
    Wide from_itself = 0;
    for (const Node v : std::span(reached_).subspan(1)) {
      if (!links_) from_itself += closeness(v, &inverse_[at_[v].distance]);
      if (links_ && at_[v].parents > 1) continue;
      Wide& loss = lost[items[links_ ? edge_between(v, at_[v].dominator) : v]];
      loss += below_[v].closeness;
      if (!links_ && below_[v].size == 1) continue;
      workers.throw_if_stopped();
      find_entries(v);
      if (!entries_.empty()) loss -= regained(v);
    }
    if (!links_) lost[items[source]] += from_itself;
  }

 private:
  struct Entry {
    Node distance = kUnreached;
    Node dominator = 0;  // the nearest
    Node parents = 0;    // neighbours closer to the source
    Node place = 0;      // a subtree has consecutive places, its root first
  };
  struct Places {
    Node lowest = kUnreached;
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

  // By layer behind a member at this distance.
  const Wide* worth_at(Node distance) { return worth_.below(distance + block_.layers) + distance; }

  Wide closeness(Node v, const Wide* worth) const {
    Wide sum = worth[0];
    if (block_.layers == 1) return sum;
    for (Count d = 1; d < block_.behind[v].size(); ++d) sum += worth[d] * block_.behind[v][d];
    return sum;
  }

  void find_dominators(Node source) {
    std::ranges::fill(at_, Entry{});
    at_[source] = {.distance = 0, .dominator = source};
    reached_ = {source};
    for (Node head = 0; head < reached_.size(); ++head) {
      const Node v = reached_[head];
      const Node next = at_[v].distance + 1;
      below_[v] = {.closeness = closeness(v, worth_at(next - 1))};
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
      Node nearest = kUnreached;
      for (const Node u : rows_.neighbours(v)) {
        const bool outside = at_[u].place - inside.lowest >= below_[root].size;
        nearest = std::min(nearest, outside && u != but ? at_[u].distance : kUnreached);
      }
      if (nearest != kUnreached) entries_.push_back({nearest + 1, v});
    };
    entries_.clear();
    if (links_) look_at(root, at_[root].dominator);
    for (Node place = inside.lowest + 1; place <= inside.highest;) {
      const Node v = by_place_[place];
      const bool closed = inside.holds(below_[v].neighbours);
      if (!closed) look_at(v, kUnreached);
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
    Wide sum = 0;
    for (Node distance = 0; head < end || !entries_.empty(); ++distance) {
      if (head == end) distance = entries_.back().distance;
      for (; !entries_.empty() && entries_.back().distance == distance; entries_.pop_back())
        arrive(entries_.back().node);
      const Wide* const worth = worth_at(distance);
      for (const Node level_end = end; head < level_end; ++head) {
        sum += closeness(queue[head], worth);
        for (const Node u : rows_.neighbours(queue[head])) arrive(u);
      }
    }
    for (const Node v : members) waiting_[v] = 0;
    return sum;
  }

  Count edge_between(Node a, Node b) const {
    return std::ranges::lower_bound(graph_.edges, Edge{std::min(a, b), std::max(a, b)}) -
           graph_.edges.begin();
  }

  const Block& block_;
  const Graph& graph_ = block_.part.graph;
  Adjacency rows_ = adjacency(graph_);
  std::span<const Wide> inverse_;
  bool links_;
  Worth worth_;
  std::vector<Entry> at_ = std::vector<Entry>(graph_.nodes);
  std::vector<Subtree> below_ = std::vector<Subtree>(graph_.nodes);
  std::vector<Node> reached_;  ///< nearest first
  std::vector<Node> by_place_ = std::vector<Node>(graph_.nodes);
  std::vector<Node> waiting_ =
      by_place_;  ///< 1 for a node of the subtree that no detour has reached yet
  std::vector<Node> queue_ = by_place_;
  std::vector<Arrival> entries_;
};

}  // namespace

void add_by_detours(std::span<const Block> blocks, const Ledger& ledger, double seconds,
                    const Journal& journal) {
  std::vector<std::pair<const Block*, Node>> sources;
  for (const Block& block : blocks) {
    for (Node v = 0; v < block.part.graph.nodes; ++v) sources.emplace_back(&block, v);
  }
  const auto from_sources = [&](Count begin, Count end) {
    ThreadSums shares(ledger.lost.size());
    ledger.workers.for_each_with(end - begin, [&]() -> Workers::Task {
      return [&, &lost = shares.add(), own = std::shared_ptr<HopDetours>()](Count i) mutable {
        const auto [block, source] = sources[begin + i];
        if (!own || !own->is_for(*block))
          own = std::make_shared<HopDetours>(*block, ledger.links, ledger.inverse);
        own->add_source(source, lost, ledger.workers);
      };
    });
    return shares.total();
  };
  Rounds{sources.size(), seconds, kLeastRound}.run(
      journal, from_sources, [&](const std::vector<Wide>& part) {
        std::ranges::transform(ledger.lost, part, ledger.lost.begin(), std::plus());
      });
}

}  // namespace netfray::cpu::losses
