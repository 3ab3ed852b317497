// Brandes's two sweeps for a batch of sources at once, a vector lane each.

#include <array>
#include <atomic>
#include <cstring>
#include <utility>

#include "compute/thread_sums.hpp"
#include "cpu/cpu.hpp"
#include "cpu/vectors.hpp"

// Only functions that are always inlined give vectors by value.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace netfray::cpu {
namespace {

using LaneMask = std::uint32_t;  // a bit for each lane

// Each bit of a byte, spread over a word.
alignas(64) constexpr auto kSpread = [] {
  std::array<std::array<Count, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned bit = 0; bit < 8; ++bit) table[byte][bit] = -Count{byte >> bit & 1};
  }
  return table;
}();

// As many lanes as fit a register.
template <unsigned Width>
struct Packed {
  static constexpr unsigned kWidth = Width;
  using Pack [[gnu::vector_size(8 * Width)]] = double;
  using Words [[gnu::vector_size(8 * Width)]] = Count;
  using Real = Pack;

  // The lanes in the mask, and 0 for the rest. The pack starts at lane `first`.
  [[gnu::always_inline]] static Pack keep(const Pack& pack, LaneMask mask, unsigned first) {
    Words bits;
    std::memcpy(&bits, &kSpread[mask >> first / 8 * 8 & 255][first % 8], sizeof bits);
    return reinterpret_cast<Pack>(reinterpret_cast<Words>(pack) & bits);
  }
};

struct Single {
  static constexpr unsigned kWidth = 1;
  using Pack = Unbounded;
  using Real = double;

  static Pack keep(const Pack& pack, LaneMask mask, unsigned first) {
    return (mask >> first & 1) != 0 ? pack : Pack{};
  }
};

// One thread's scratch, and its share of the sums.
template <class Packing>
class Brandes {
 public:
  Brandes(const Blocks& blocks, std::vector<Wide>& sums, const Workers& workers)
      : blocks_(blocks),
        sums_(sums),
        workers_(workers),
        values_(blocks.largest),
        seen_(blocks.largest),
        fresh_(blocks.largest) {}

  // False if a path count overflowed.
  bool sweep(const BlockSources& batch) {
    first_ = batch.first;
    count_paths(batch);
    return blocks_.links ? share_out<true>(batch) : share_out<false>(batch);
  }

 private:
  using Pack = Packing::Pack;
  using Real = Packing::Real;
  static constexpr unsigned kPacks = kBatchLanes / Packing::kWidth;

  // A number for each source of the batch.
  struct alignas(64) LaneValues {
    Pack pack[kPacks];
  };

  // A copy, counted from the block's first, with the lanes that reach it at one level.
  struct Visit {
    Node node;
    LaneMask lanes;
  };

  template <class Body>
  static void each_pack(const Body& body) {
#pragma GCC unroll 8
    for (unsigned p = 0; p < kPacks; ++p) body(p);
  }

  [[gnu::always_inline]] static Pack keep(const LaneValues& values, LaneMask lanes, unsigned p) {
    return Packing::keep(values.pack[p], lanes, p * Packing::kWidth);
  }

  static void add(LaneValues& sum, const LaneValues& values, LaneMask lanes) {
    each_pack([&](unsigned p) { sum.pack[p] = sum.pack[p] + keep(values, lanes, p); });
  }

  static void assign(LaneValues& values, const LaneValues& from, LaneMask lanes) {
    each_pack([&](unsigned p) { values.pack[p] = keep(values, ~lanes, p) + keep(from, lanes, p); });
  }

  static double dot(const LaneValues& a, const LaneValues& b, LaneMask lanes) {
    Real packs[kPacks];
    each_pack([&](unsigned p) { packs[p] = Real(keep(a, lanes, p) * keep(b, lanes, p)); });
    add_by_halves<kPacks>(packs);
    double terms[Packing::kWidth];
    std::memcpy(terms, packs, sizeof terms);
    add_by_halves<Packing::kWidth>(terms);
    return terms[0];
  }

  template <unsigned Size, class Term>
  static void add_by_halves(Term* terms) {
    if constexpr (Size > 1) {
      for (unsigned i = 0; i < Size / 2; ++i) terms[i] += terms[i + Size / 2];
      add_by_halves<Size / 2>(terms);
    }
  }

  std::span<const Node> neighbours(Node v) const { return blocks_.rows.neighbours(first_ + v); }

  std::span<Visit> level(Count d) { return {&visits_[starts_[d]], starts_[d + 1] - starts_[d]}; }

  // Outward: a node's paths are those of its neighbours that were seen before it.
  void count_paths(const BlockSources& batch) {
    starts_ = {0, batch.lanes};
    make_room();
    LaneValues ones{};
    each_pack([&](unsigned p) { ones.pack[p] = ones.pack[p] + 1.0; });
    for (Node lane = 0; lane < batch.lanes; ++lane) {
      const Node source = batch.source[lane] - first_;
      visits_[lane] = {source, seen_[source] = 1U << lane};
      values_[source] = ones;
    }
    for (Count d = 1; find_level(d); ++d) {
      for (Visit& visit : level(d)) {
        visit.lanes = std::exchange(fresh_[visit.node], 0);
        LaneValues paths{};
        for (const Node u : neighbours(visit.node))
          add(paths, values_[u - first_], seen_[u - first_]);
        assign(values_[visit.node], paths, visit.lanes);
      }
      for (const auto [v, lanes] : level(d)) seen_[v] |= lanes;
    }
  }

  void make_room() {
    const Count most = starts_.back() + blocks_.largest + 1;
    if (visits_.size() < most) visits_.resize(most);
  }

  bool find_level(Count d) {
    workers_.throw_if_stopped();
    make_room();
    Count end = starts_.back();
    for (const auto [v, lanes] : level(d - 1)) {
      for (const Node copy : neighbours(v)) {  // no branches: they would be guessed wrong
        const Node u = copy - first_;
        const LaneMask before = fresh_[u];
        const LaneMask arriving = lanes & ~seen_[u];
        fresh_[u] = before | arriving;
        visits_[end].node = u;
        end += static_cast<Count>(before == 0) & static_cast<Count>(arriving != 0);
      }
    }
    starts_.push_back(end);
    return end > starts_[d];
  }

  // Inward: a node's value becomes the pairs that end at or beyond it, for each path to it. Levels
  // are unseen as they are done, so the unseen neighbours are the ones beyond.
  template <bool Links>
  bool share_out(const BlockSources& batch) {
    Real weights[kPacks];
    std::memcpy(weights, batch.weight, sizeof weights);
    bool fits = true;
    const auto score = [&](Count place, double pairs) {
      fits &= pairs < kPairLimit;
      if (fits) sums_[place] += fixed_pairs(pairs);
    };
    for (Count d = starts_.size() - 1; d-- > 0;) {
      for (const auto [v, lanes] : level(d)) {
        LaneValues& paths = values_[v];
        LaneValues beyond{};
        for (const Node& copy : neighbours(v)) {
          const LaneMask onward = lanes & ~seen_[copy - first_];
          if (Links && onward == 0) continue;
          add(beyond, values_[copy - first_], onward);
          if (Links)
            score(&copy - blocks_.rows.targets.data(), dot(paths, values_[copy - first_], onward));
        }
        const double through = dot(paths, beyond, lanes);
        fits &= through < kPairLimit;
        if (!Links && d > 0) score(first_ + v, through);
        const double behind = blocks_.behind[first_ + v];
        each_pack([&](unsigned p) {
          beyond.pack[p] = Pack(weights[p] * behind) / paths.pack[p] + beyond.pack[p];
        });
        assign(paths, beyond, lanes);
      }
      for (const auto [v, lanes] : level(d)) seen_[v] &= ~lanes;
    }
    return fits;
  }

  const Blocks& blocks_;
  std::vector<Wide>& sums_;
  const Workers& workers_;
  Node first_ = 0;
  std::vector<LaneValues> values_;
  std::vector<LaneMask> seen_;
  std::vector<LaneMask> fresh_;  ///< the lanes that arrive at the level being found
  std::vector<Visit> visits_;
  std::vector<Count> starts_;  ///< of the levels in visits_
};

template <class Set, class Packing = Packed<Set::kWidth>>
std::optional<std::vector<Wide>> sweep_all(const Workers& workers, const Blocks& blocks) {
  ThreadSums shares(blocks.item_at.size());
  std::atomic<bool> overflowed = false;
  workers.for_each_with(blocks.batches.size(), [&]() -> Workers::Task {
    return [&, brandes = Brandes<Packing>(blocks, shares.add(), workers)](std::size_t b) mutable {
      if (!overflowed && !Set::run([&](Set) { return brandes.sweep(blocks.batches[b]); }))
        overflowed = true;
    };
  });
  if (overflowed) return {};
  return shares.total();
}

}  // namespace

std::optional<std::vector<Wide>> sweep_blocks(const Workers& workers, const Blocks& blocks,
                                              bool unbounded) {
  if (unbounded) return sweep_all<Portable, Single>(workers, blocks);
  return with_vectors(usable_vectors(),
                      [&]<class Set>(Set) { return sweep_all<Set>(workers, blocks); });
}

}  // namespace netfray::cpu
