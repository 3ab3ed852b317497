#pragma once

// What a search does with the bits that are new to each mask: add() takes one mask's, and
// end_level() follows the last mask of a span at that level. A tally serves for one span and one
// level.

#include <mutex>
#include <span>

#include "cpu/counting/search.hpp"

namespace netfray::cpu::counting {

/// The sources' numbers of leaves, in binary: plane k has the sources whose number has bit k.
struct LeafPlanes {
  std::array<SourceMask, 32> planes;
  int count = 0;
};

/// Counts pairs. A leaf is one step further from everything than the node it is folded into.
template <class Set>
class PairTally {
 public:
  PairTally(const Layout& layout, const LeafPlanes& sources, Pairs& pairs)
      : leaves_(layout.leaves.data()), sources_(sources), pairs_(pairs) {}

  void add(Node v, const Bits<Set>& fresh) {
    Vector sources{};
    fresh.count_into(sources);
    node_to_node_ += sources;
    if (leaves_[v] == 0) return;
    Set::add_products(node_to_leaf_, sources, leaves_[v]);
    Vector their_leaves{};
    for (int k = sources_.count; k-- > 0;) {
      their_leaves += their_leaves;
      (fresh & sources_.planes[k]).count_into(their_leaves);
    }
    Set::add_products(leaf_to_leaf_, their_leaves, leaves_[v]);
  }

  void end_level(Node level, std::mutex& results) {
    // Summed before any call, or the compiler keeps the vectors in memory all through the sweep.
    const std::array<Count, 3> found{total(node_to_node_), 2 * total(node_to_leaf_),
                                     total(leaf_to_leaf_)};
    const std::scoped_lock lock(results);
    for (Node further = 0; further < 3; ++further) add_at(pairs_, level + further, found[further]);
  }

 private:
  using Vector = Set::Vector;

  static Count total(const Vector& sums) {
    const Vector words = sums;
    Count sum = 0;
    for (unsigned i = 0; i < sizeof(Vector) / sizeof(Word); ++i) sum += words[i];
    return sum;
  }

  const Node* leaves_;
  const LeafPlanes& sources_;
  Pairs& pairs_;
  Vector node_to_node_{};
  Vector node_to_leaf_{};
  Vector leaf_to_leaf_{};
};

/// Counts for each source, by adding masks in carry-save form: a mask of weight 2^k waits until a
/// second one comes, and the two then go into sums_[k] and a carry. That is one addition a mask.
template <class Set>
class SourceTally {
 public:
  SourceTally(std::span<SourceSums> sources, Pairs& pairs) : sources_(sources), pairs_(pairs) {}

  void add(Node, const Bits<Set>& fresh) {
    Bits<Set> carry = fresh;
    int k = 0;
    for (; (masks_ >> k & 1) != 0; ++k) {
      const Bits<Set> sum = sums_[k];
      const Bits<Set> odd = sum ^ waiting_[k];
      (odd ^ carry).store(sums_[k]);
      carry = (odd & carry) | (sum & waiting_[k]);
    }
    carry.store(waiting_[k]);
    ++masks_;
  }

  void end_level(Node level, std::mutex& results) {
    std::array<Node, kBatchSources> found{};
    const auto read = [&](const SourceMask& mask, int k) {
      for (unsigned i = 0; i < kMaskWords; ++i)
        for_each_bit(mask.words[i], i * kWordBits, [&](Node s) { found[s] += Node{1} << k; });
    };
    for (int k = 0; masks_ >> k != 0; ++k) {
      read(sums_[k], k);
      if ((masks_ >> k & 1) != 0) read(waiting_[k], k);
    }

    const std::scoped_lock lock(results);
    const Wide inverse = fixed_inverse(level);
    Count total = 0;
    for (std::size_t s = 0; s < sources_.size(); ++s) {
      sources_[s].closeness += inverse * found[s];
      sources_[s].distances += Count{level} * found[s];
      if (found[s] != 0) sources_[s].eccentricity = level;
      total += found[s];
    }
    add_at(pairs_, level, total);
  }

 private:
  std::array<SourceMask, 32> sums_{};
  std::array<SourceMask, 32> waiting_{};
  Count masks_ = 0;
  std::span<SourceSums> sources_;
  Pairs& pairs_;
};

}  // namespace netfray::cpu::counting
