#include "cpu/counting/search.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>
#include <utility>

#include "core/machine.hpp"
#include "cpu/counting/tallies.hpp"

namespace netfray::cpu::counting {
namespace {

// Masks are read at random, so large pages save most of the address translations.
SourceMask* allocate_masks(Count masks) {
  constexpr Count kLargePage = 2 << 20;
  const Count needed = masks * sizeof(SourceMask);
  const Count unit = needed >= kLargePage ? kLargePage : sizeof(SourceMask);
  const Count bytes = (needed + unit - 1) / unit * unit;
  void* memory = std::aligned_alloc(unit, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (unit == kLargePage) prefer_large_pages(memory, bytes);
  return static_cast<SourceMask*>(memory);
}

Word bit_of(Node v) { return Word{1} << v % kWordBits; }

}  // namespace

Search::Search(const Layout& layout, const ThreadSlots& slots)
    : layout_(layout),
      slots_(slots),
      masks_(allocate_masks(Count{2} * layout.graph.nodes())),
      reached_((layout.graph.nodes() + kBatchSources - 1) / kBatchSources * kMaskWords),
      announced_(reached_.size()),
      open_(reached_.size()),
      wave_(layout.graph.nodes()),
      waves_((layout.graph.nodes() - 1) / slots.scale.span_nodes + 1) {}

void Search::start(std::span<const Node> sources) {
  const Node nodes = layout_.graph.nodes();
  const auto clear = [&](Count begin, Count end) {
    std::memset(&masks_[begin], 0, sizeof(SourceMask) * (end - begin));
  };
  slots_.workers.for_ranges(Count{2} * nodes, Count{2} * slots_.scale.span_nodes, clear);
  std::ranges::fill(reached_, 0);
  std::fill_n(open_.begin(), nodes / kWordBits, ~Word{0});
  if (nodes % kWordBits != 0) open_[nodes / kWordBits] = bit_of(nodes) - 1;
  all_sources_ = {};
  for (unsigned s = 0; s < sources.size(); ++s) {
    all_sources_.set(s);
    masks_[sources[s]].set(s);
    reached_[sources[s] / kWordBits] |= bit_of(sources[s]);
  }
  announced_ = reached_;
  waves_[0] = sources;
  unreached_ = nodes;
}

// From the wave or from the nodes beyond it, whichever are fewer (Beamer et al. 2012).
void Search::wake_neighbours() {
  const Adjacency& graph = layout_.graph;
  Node woken_last = 0;
  for (const std::span<const Node> wave : waves_) woken_last += wave.size();
  unreached_ -= woken_last;
  if (woken_last < unreached_) {
    for (const std::span<const Node> wave : waves_)
      for (const Node v : wave)
        for (const Node u : graph.neighbours(v)) reached_[u / kWordBits] |= bit_of(u);
  } else if (unreached_ != 0) {
    for (Node w = 0; w < open_.size(); ++w) {
      Word woken = 0;
      for_each_bit(open_[w] & ~reached_[w], w * kWordBits, [&](Node v) {
        Word near = 0;
        for (const Node u : graph.neighbours(v)) near |= announced_[u / kWordBits] >> u % kWordBits;
        woken |= (near & 1) << v % kWordBits;
      });
      reached_[w] |= woken;
    }
  }
}

// A full mask is dropped although its copy in the other buffer is stale: all its neighbours fill at
// the next level, so that copy is never read.
template <class Set, bool Prefetch, class Tally>
bool Search::sweep(Node span, const SourceMask* from, SourceMask* to, Tally& tally) {
  const Count* offsets = layout_.graph.offsets.data();
  const Node* targets = layout_.graph.targets.data();
  const Bits<Set> all_sources = all_sources_;
  Node* const wave = &wave_[Count{span} * slots_.scale.span_nodes];
  Node* wave_end = wave;
  bool busy = false;
  const Node span_words = slots_.scale.span_nodes / kWordBits;
  const Node last = std::min<Count>(open_.size(), Count{span + 1} * span_words);
  for (Node run = span * span_words; run < last; run += kMaskWords) {
    Word any = 0;
    for (unsigned i = 0; i < kMaskWords; ++i)
      any |= reached_[run + Count{i}] & open_[run + Count{i}];
    if (any == 0) continue;
    busy = true;
    for (Node w = run; w < run + kMaskWords; ++w) {
      Word filled = 0;
      for_each_bit(reached_[w] & open_[w], w * kWordBits, [&](Node v) {
        const Bits<Set> before = from[v];
        Bits<Set> after = before;
        for (Count e = offsets[v], end = offsets[v + 1]; e < end; ++e) {
          if constexpr (Prefetch) __builtin_prefetch(from + targets[e + kLookAhead]);
          after |= from[targets[e]];
        }
        after.store(to[v]);
        filled |= Word{(after ^ all_sources).none()} << v % kWordBits;
        tally.add(v, after ^ before);
      });
      open_[w] &= ~filled;
      for_each_bit(reached_[w] & ~announced_[w], w * kWordBits, [&](Node v) { *wave_end++ = v; });
      announced_[w] = reached_[w];
    }
  }
  waves_[span] = {wave, wave_end};
  return busy;
}

template <template <class> class Tally, class... Arguments>
void Search::run(std::span<const Node> sources, Arguments&... for_tally) {
  start(sources);
  SourceMask* from = masks_.get();
  SourceMask* to = from + layout_.graph.nodes();
  // In a thin network the band of nodes being worked on stays in the cache.
  const bool prefetch = layout_.graph.nodes() > slots_.scale.cached_nodes && !layout_.thin();
  std::mutex results;
  Node level = 1;
  std::atomic<bool> busy = true;
  const Workers::Task sweep_span = [&](Node span) {
    with_vectors(slots_.vectors, [&]<class Set>(Set) {
      Tally<Set> tally(for_tally...);
      if (!(prefetch ? sweep<Set, true>(span, from, to, tally)
                     : sweep<Set, false>(span, from, to, tally)))
        return;
      tally.end_level(level, results);
      busy.store(true, std::memory_order_relaxed);
    });
  };
  for (; busy.exchange(false); ++level) {
    wake_neighbours();
    slots_.workers.for_each(waves_.size(), sweep_span);
    std::swap(from, to);
  }
}

void Search::add_pairs(std::span<const Node> sources, Pairs& pairs) {
  LeafPlanes planes{};
  for (unsigned s = 0; s < sources.size(); ++s) {
    const Count leaves = layout_.leaves[sources[s]];
    if (leaves == 0) continue;
    add_at(pairs, 2, leaves * (leaves - 1));
    pairs[1] += 2 * leaves;
    for_each_bit(leaves, 0, [&](int k) { planes.planes[k].set(s); });
    planes.count = std::max<int>(planes.count, std::bit_width(leaves));
  }
  run<PairTally>(sources, layout_, planes, pairs);
}

std::vector<SourceSums> Search::sum_each(std::span<const Node> sources, Pairs& pairs) {
  std::vector<SourceSums> sums(sources.size());
  run<SourceTally>(sources, sums, pairs);
  return sums;
}

SourceSums sum_one(const Adjacency& component, Node source, const Workers& workers) {
  std::vector<Node> queue(component.nodes() + 1);
  std::vector<char> seen(component.nodes());
  queue[0] = source;
  seen[source] = 1;
  SourceSums sums;
  for (Node head = 0, tail = 1; tail < component.nodes();) {
    for (const Node end = tail; head < end; ++head)
      tail = enqueue_unseen(component, queue.data(), head, tail, seen.data(), workers);
    const Count level = ++sums.eccentricity;
    sums.closeness += Wide{fixed_inverse(level)} * (tail - head);
    sums.distances += level * (tail - head);
  }
  return sums;
}

}  // namespace netfray::cpu::counting
