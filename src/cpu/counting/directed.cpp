// Breadth-first search along arcs, from up to kBatchSources sources at once. A node's mask has a
// bit for each source within the present distance, and takes in the masks of the nodes with an arc
// to it.

#include <algorithm>
#include <memory>

#include "core/sort.hpp"
#include "cpu/counting/tallies.hpp"

namespace netfray::cpu {
namespace counting {
namespace {

// A graph numbered for searching: the giant, the other nodes with an arc out, and then the sinks.
// Within each, like in-degrees follow each other, so that the loops over them are predictable. If
// the sums are pooled, a sink of one arc is folded into the node that it hangs from.
struct ArcLayout {
  ArcLayout(const paths::Digraph& graph, const Workers& workers)
      : labels(graph.rows.nodes(), kMaxNodes) {
    constexpr Node kDegrees = 32;
    const Adjacency& rows = graph.rows;
    std::vector<Node> in_degree(rows.nodes());
    for (const Node v : rows.targets) ++in_degree[v];
    const auto kind = [&](Node v) -> Count {
      return graph.in_giant[v] != 0 ? 0 : rows.degree(v) > 0 ? 1 : 2;
    };
    std::vector<Node> order = all_nodes(rows.nodes());
    std::erase_if(order,
                  [&](Node v) { return kind(v) == 2 && in_degree[v] <= (graph.pooled ? 1 : 0); });
    sort_by_key(
        order, [&](Node v) { return kind(v) * kDegrees + std::min(in_degree[v], kDegrees - 1); },
        workers);
    for (Node i = 0; i < order.size(); ++i) labels[order[i]] = i;
    out.targets.resize(rows.targets.size() + 1);
    Count end = 0;
    for (const Node v : order) {
      for (const Node u : rows.neighbours(v)) end += (out.targets[end] = labels[u]) != kMaxNodes;
      leaves.push_back(rows.degree(v) - (end - out.offsets.back()));
      out.offsets.push_back(end);
      giant += kind(v) == 0 ? 1 : 0;
      inner += kind(v) < 2 ? 1 : 0;
    }
    out.targets.resize(end);
    in = reversed(out);
    in.targets.resize(end + kLookAhead);
  }

  std::vector<Node> labels;
  std::vector<Node> leaves;
  Adjacency out;
  Adjacency in;
  Node giant = 0;  // the nodes before these two
  Node inner = 0;
};

// A tally of the pairs of all sources together, which it credits to the first.
template <class Set>
class PooledTally {
 public:
  PooledTally(std::span<SourceSums> nodes, SourceSums& leaves, const ArcLayout& layout)
      : nodes_(nodes.front()), leaves_(leaves), folded_(layout.leaves.data()) {}

  void add(Node v, const Bits<Set>& fresh) {
    Vector sources{};
    fresh.count_into(sources);
    to_nodes_ += sources;
    Set::add_products(to_leaves_, sources, folded_[v]);
  }

  void end_level(Node level) {
    const Vector found[] = {to_nodes_, to_leaves_};  // or the sweep would keep them in memory
    for (unsigned i = 0; i < Set::kWidth; ++i) {
      nodes_.closeness += Wide{fixed_inverse(level)} * found[0][i];
      nodes_.distances += level * found[0][i];
      if (found[0][i] != 0) nodes_.eccentricity = level;
      leaves_.closeness += Wide{fixed_inverse(level + 1)} * found[1][i];
    }
  }

 private:
  using Vector = Set::Vector;

  SourceSums& nodes_;
  SourceSums& leaves_;
  const Node* folded_;
  Vector to_nodes_{};
  Vector to_leaves_{};
};

template <class Set>
class SeparateTally : public SourceTally<Set> {
 public:
  SeparateTally(std::span<SourceSums> nodes, SourceSums& /*leaves*/, const ArcLayout& /*layout*/)
      : SourceTally<Set>(nodes, unused_) {}

  void end_level(Node level) {
    std::mutex unshared;
    SourceTally<Set>::end_level(level, unshared);
  }

 private:
  Pairs unused_;
};

// One thread's scratch. A node is awake from when a node with an arc to it first changes, until its
// mask is full. As that may be never, all go back to sleep whenever few of them change.
class ArcSearch {
 public:
  ArcSearch(const ArcLayout& layout, const Workers& workers)
      : layout_(layout),
        workers_(workers),
        masks_(layout.in.nodes()),
        pending_(layout.inner + 1),
        changed_(layout.inner + 1),
        awake_(layout.in.nodes() / kWordBits + 1),
        announced_(awake_.size()),
        full_(awake_.size()),
        used_(awake_.size()) {}

  template <class Set, class Tally>
  void run(std::span<const Node> sources, std::span<SourceSums> sums) {
    std::vector<SourceSums> outside(sums.size());
    all_sources_ = {};
    for (changes_ = 0; changes_ < sources.size(); ++changes_) {
      const Node v = changed_[changes_] = layout_.labels[sources[changes_]];
      masks_[v].set(changes_);
      all_sources_.set(changes_);
      used_[v / kWordBits] |= Word{1} << v % kWordBits;
      outside.front().closeness += Wide{kFixedOne} * layout_.leaves[v];
    }
    for (Node level = 1; changes_ > 0; ++level) {
      workers_.throw_if_stopped();
      wake_neighbours();
      const auto sweep = [&]<bool Sinks>(Node first, Node end, std::span<SourceSums> into) {
        Tally tally(into, outside.front(), layout_);
        pull<Set, Sinks>(first, end, tally);
        tally.end_level(level);
      };
      sweep.template operator()<false>(0, layout_.giant, sums);
      sweep.template operator()<false>(layout_.giant, layout_.inner, outside);
      sweep.template operator()<true>(layout_.inner, layout_.in.nodes(), outside);
      for (Node i = 0; i < changes_; ++i) masks_[changed_[i]] = pending_[i];
    }
    for (unsigned s = 0; s < sums.size(); ++s) sums[s].closeness += outside[s].closeness;
    clear();
  }

 private:
  void sleep() {
    for (Count w = 0; w < awake_.size(); ++w) {
      used_[w] |= std::exchange(awake_[w], 0);
      announced_[w] = 0;
    }
  }

  void wake_neighbours() {
    if (Count{changes_} * 4 < std::exchange(pulls_, 0)) sleep();
    if (Count{changes_} * 16 > masks_.size()) {  // few would be left asleep
      std::ranges::fill(awake_, ~Word{0});
      awake_.back() = ~(~Word{0} << masks_.size() % kWordBits);
      std::ranges::fill(announced_, ~Word{0});
      changes_ = 0;
    }
    for (const Node v : std::span(changed_).first(std::exchange(changes_, 0))) {
      Word& word = announced_[v / kWordBits];
      if ((word >> v % kWordBits & 1) != 0) continue;
      word |= Word{1} << v % kWordBits;
      for (const Node u : layout_.out.neighbours(v))
        awake_[u / kWordBits] |= Word{1} << u % kWordBits;
    }
  }

  // No node reads a sink's mask, so that can change at once.
  template <class Set, bool Sinks, class Tally>
  void pull(Node first, Node end, Tally& tally) {
    const Count* offsets = layout_.in.offsets.data();
    const Node* origins = layout_.in.targets.data();
    SourceMask* const masks = masks_.data();
    SourceMask* const pending = pending_.data();
    Node* const changed = changed_.data();
    Node changes = changes_;
    const Bits<Set> all_sources = all_sources_;
    for (Node w = first / kWordBits; w * kWordBits < end; ++w) {
      Word own = awake_[w] & ~full_[w];
      if (own == 0) continue;
      if (w == first / kWordBits) own &= ~Word{0} << first % kWordBits;
      if (w == end / kWordBits) own &= ~(~Word{0} << end % kWordBits);
      if (!Sinks) pulls_ += std::popcount(own);
      Word filled = 0;
      for_each_bit(own, w * kWordBits, [&](Node v) {
        const Bits<Set> before = masks[v];
        Bits<Set> after = before;
        for (Count e = offsets[v], last = offsets[v + 1]; e < last; ++e) {
          __builtin_prefetch(masks + origins[e + kLookAhead]);
          after |= masks[origins[e]];
        }
        const Bits<Set> fresh = after ^ before;
        filled |= Word{(after ^ all_sources).none()} << v % kWordBits;
        tally.add(v, fresh);
        after.store(Sinks ? masks[v] : pending[changes]);
        if (!Sinks) changed[changes] = v, changes += fresh.none() ? 0 : 1;
      });
      full_[w] |= filled;
    }
    changes_ = changes;
  }

  // A batch that reaches little must cost little.
  void clear() {
    sleep();
    for (Node w = 0; w < used_.size(); ++w) {
      for_each_bit(std::exchange(used_[w], 0), w * kWordBits, [&](Node v) { masks_[v] = {}; });
      full_[w] = 0;
    }
  }

  const ArcLayout& layout_;
  const Workers& workers_;
  SourceMask all_sources_{};
  std::vector<SourceMask> masks_;
  std::vector<SourceMask> pending_;  ///< the next masks of the changed nodes
  std::vector<Node> changed_;
  Node changes_ = 0;
  Count pulls_ = 0;  ///< at the last level, but for sinks
  std::vector<Word> awake_;
  std::vector<Word> announced_;  ///< the nodes that its arcs lead to are awake
  std::vector<Word> full_;
  std::vector<Word> used_;
};

// Where each batch begins, and the last ends. None has sources both in and outside the giant.
std::vector<Count> batch_starts(const paths::Digraph& graph) {
  std::vector<Count> starts{0};
  for (Count s = 1; s < graph.sources.size(); ++s) {
    if (s - starts.back() == kBatchSources ||
        graph.in_giant[graph.sources[s]] != graph.in_giant[graph.sources[s - 1]])
      starts.push_back(s);
  }
  starts.push_back(graph.sources.size());
  return starts;
}

std::vector<SourceSums> sum_sources(const paths::Digraph& graph, const ThreadSlots& slots,
                                    double each) {
  std::vector<SourceSums> sums(graph.sources.size());
  if (sums.empty()) return sums;
  const ArcLayout layout(graph, slots.workers);
  const std::vector<Count> starts = batch_starts(graph);
  slots.for_each_in_slot(starts.size() - 1, [&] {
    return [&, search = std::make_shared<ArcSearch>(layout, slots.workers)](std::size_t batch) {
      const std::span sources =
          std::span(graph.sources).subspan(starts[batch], starts[batch + 1] - starts[batch]);
      const std::span own(&sums[starts[batch]], sources.size());
      with_vectors(slots.vectors, [&]<class Set>(Set) {
        graph.pooled ? search->template run<Set, PooledTally<Set>>(sources, own)
                     : search->template run<Set, SeparateTally<Set>>(sources, own);
      });
      slots.add_progress(each * static_cast<double>(own.size()));
    };
  });
  return sums;
}

}  // namespace
}  // namespace counting

std::vector<std::vector<SourceSums>> reach(const Workers& workers,
                                           std::span<const paths::Digraph> graphs,
                                           const std::function<void(double)>& progress) {
  double sources = 0;
  Count memory = 1;
  for (const paths::Digraph& graph : graphs) {
    sources += static_cast<double>(graph.sources.size());
    memory = std::max(memory, Count{144} * graph.rows.nodes());
  }
  const counting::ThreadSlots slots(
      workers, {}, std::clamp<Count>(Scale().memory / memory, 1, workers.threads()), progress);
  std::vector<std::vector<SourceSums>> sums(graphs.size());
  slots.for_each_in_slot(graphs.size(), [&] {
    return [&](std::size_t g) { sums[g] = counting::sum_sources(graphs[g], slots, 1 / sources); };
  });
  return sums;
}

}  // namespace netfray::cpu
