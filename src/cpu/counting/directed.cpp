// Breadth-first search along arcs, from up to kBatchSources sources at once. A node's mask has a
// bit for each source within the present distance, and takes in the masks of the nodes with an arc
// to it. A mask may never fill, so a node is worked on whenever one of those has changed.

#include <algorithm>
#include <memory>

#include "core/sort.hpp"
#include "cpu/counting/tallies.hpp"

namespace netfray::cpu {
namespace counting {
namespace {

// A graph numbered for searching: the giant, the other nodes with an arc out, and then the sinks.
// Within each, like in-degrees follow each other, so that the loops over them are predictable.
struct ArcLayout {
  ArcLayout(const paths::Digraph& graph, const Workers& workers) : labels(graph.rows.nodes()) {
    constexpr Node kDegrees = 32;
    const Adjacency& rows = graph.rows;
    std::vector<Node> in_degree(rows.nodes());
    for (const Node v : rows.targets) ++in_degree[v];
    const auto kind = [&](Node v) -> Count {
      return graph.in_giant[v] != 0 ? 0 : rows.degree(v) > 0 ? 1 : 2;
    };
    std::vector<Node> order = all_nodes(rows.nodes());
    std::erase_if(order, [&](Node v) { return in_degree[v] + rows.degree(v) == 0; });
    sort_by_key(
        order, [&](Node v) { return kind(v) * kDegrees + std::min(in_degree[v], kDegrees - 1); },
        workers);
    for (Node i = 0; i < order.size(); ++i) labels[order[i]] = i;
    out.targets.reserve(rows.targets.size());
    for (const Node v : order) {
      for (const Node u : rows.neighbours(v)) out.targets.push_back(labels[u]);
      out.offsets.push_back(out.targets.size());
      giant += kind(v) == 0 ? 1 : 0;
      inner += kind(v) < 2 ? 1 : 0;
    }
    in = reversed(out);
  }

  std::vector<Node> labels;
  Adjacency out;
  Adjacency in;
  Node giant = 0;  // the nodes before these two
  Node inner = 0;
};

// One thread's scratch.
class ArcSearch {
 public:
  ArcSearch(const ArcLayout& layout, const Workers& workers)
      : layout_(layout),
        workers_(workers),
        masks_(layout.in.nodes()),
        pending_(layout.inner),
        awake_(layout.in.nodes()),
        used_(layout.in.nodes()) {}

  template <class Set>
  void run(std::span<const Node> sources, std::span<SourceSums> sums) {
    for (unsigned s = 0; s < sources.size(); ++s) {
      masks_[changed_.emplace_back(layout_.labels[sources[s]])].set(s);
      note_use(changed_.back());
    }
    std::vector<SourceSums> outside(sums.size());
    for (Node level = 1; !changed_.empty(); ++level) {
      workers_.throw_if_stopped();
      SourceTally<Set> in_giant(sums, unused_);
      SourceTally<Set> elsewhere(outside, unused_);
      advance<Set>(in_giant, elsewhere);
      in_giant.end_level(level, unshared_);
      elsewhere.end_level(level, unshared_);
    }
    for (unsigned s = 0; s < sums.size(); ++s) sums[s].closeness += outside[s].closeness;
    clear();
  }

 private:
  template <class Set>
  void advance(SourceTally<Set>& in_giant, SourceTally<Set>& elsewhere) {
    const bool crowded = changed_.size() * 8 > layout_.inner;
    if (!crowded) wake_neighbours();
    all_used_ |= crowded;
    changed_.clear();
    const auto pull = [&](Node v) {
      const Bits<Set> before = masks_[v];
      Bits<Set> after = before;
      for (const Node u : layout_.in.neighbours(v)) after |= masks_[u];
      const Bits<Set> fresh = after ^ before;
      if (fresh.none()) return;
      (v < layout_.giant ? in_giant : elsewhere).add(v, fresh);
      if (v >= layout_.inner) return after.store(masks_[v]);  // no other node reads a sink's
      after.store(pending_[changed_.size()]);
      changed_.push_back(v);
    };
    if (crowded) {
      for (Node v = 0; v < masks_.size(); ++v) pull(v);
    } else {
      for (const Node v : woken_) pull(v);
    }
    for (Node i = 0; i < changed_.size(); ++i) masks_[changed_[i]] = pending_[i];
  }

  void wake_neighbours() {
    woken_.clear();
    for (const Node v : changed_) {
      for (const Node u : layout_.out.neighbours(v)) {
        if (std::exchange(awake_[u], 1) == 0) woken_.push_back(u);
      }
    }
    for (const Node v : woken_) {
      awake_[v] = 0;
      note_use(v);
    }
  }

  void note_use(Node v) {
    if (std::exchange(used_[v], 1) == 0) in_use_.push_back(v);
  }

  // A batch that reaches little must cost little.
  void clear() {
    if (std::exchange(all_used_, false)) std::ranges::fill(masks_, SourceMask{});
    for (const Node v : in_use_) masks_[v] = {}, used_[v] = 0;
    in_use_.clear();
  }

  const ArcLayout& layout_;
  const Workers& workers_;
  std::vector<SourceMask> masks_;
  std::vector<SourceMask> pending_;  ///< the next masks of the changed nodes
  std::vector<Node> changed_;
  std::vector<Node> woken_;
  std::vector<char> awake_;
  std::vector<Node> in_use_;
  std::vector<char> used_;
  bool all_used_ = false;
  Pairs unused_;
  std::mutex unshared_;
};

std::vector<SourceSums> sum_sources(const paths::Digraph& graph, const ThreadSlots& slots,
                                    double each) {
  std::vector<SourceSums> sums(graph.sources.size());
  if (sums.empty()) return sums;
  const ArcLayout layout(graph, slots.workers);
  slots.for_each_in_slot((sums.size() + kBatchSources - 1) / kBatchSources, [&] {
    return [&, search = std::make_shared<ArcSearch>(layout, slots.workers)](std::size_t batch) {
      const Count first = batch * kBatchSources;
      const Count size = std::min<Count>(kBatchSources, sums.size() - first);
      with_vectors(slots.vectors, [&]<class Set>(Set) {
        search->template run<Set>(std::span(graph.sources).subspan(first, size),
                                  std::span(sums).subspan(first, size));
      });
      slots.add_progress(each * static_cast<double>(size));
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
