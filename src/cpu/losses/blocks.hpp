#pragma once

// What each node or link takes from the sum of 1/d on undirected hops, in fixed point. A loss moves
// nodes apart only within its own blocks, so each block is worked on alone.

#include "graph/components.hpp"
#include "netfray/counts.hpp"
#include "netfray/journal.hpp"

namespace netfray::cpu::losses {

/// Of items or sources.
inline constexpr Count kLeastRound = 64;

/// Numbers of nodes, by their distance from one of them.
using Layers = std::vector<Node>;

/// A biconnected part of a graph, or a bridge.
struct Block {
  Component part;
  bool is_true;                  ///< and not a whole graph that was left in one piece
  std::vector<Layers> behind{};  ///< by member: the nodes whose way in it is, itself too
  Node layers = 0;               ///< the most that are behind a member
  Node depth = 0;                ///< at least half its diameter, and at most all of it
};

/// Of a connected graph, with nodes or links as the items. A graph that is so long that its layers
/// would cost more than they save is given as one block.
std::vector<Block> split_into_blocks(const Graph& graph, bool links, const Workers& workers);

/// A node's loss in a block is that of the ordered pairs which end behind it or take a detour round
/// it, and of those from itself into the block. These add up to its whole loss.
struct Ledger {
  bool links;
  std::span<const Wide> inverse;  ///< fixed_inverse() of up to three times the nodes
  std::vector<Wide>& lost;        ///< by item of the graph
  const Workers& workers;
};

/// By distance from a member: the sum of 1/d between one node there and all those behind the
/// member.
class Worth {
 public:
  void start(std::span<const Wide> inverse, std::span<const Node> behind) {
    inverse_ = inverse.data();
    behind_ = behind;
    sums_.clear();
  }

  /// Good for distances below `end`, until the next call.
  const Wide* below(Count end) {
    if (behind_.size() == 1) return inverse_;
    if (sums_.size() < end) extend(end);
    return sums_.data();
  }

 private:
  [[gnu::noinline]] void extend(Count end) {
    while (sums_.size() < end) {
      Wide sum = 0;
      for (Count d = 0; d < behind_.size(); ++d) sum += inverse_[sums_.size() + d] * behind_[d];
      sums_.push_back(sum);
    }
  }

  const Wide* inverse_ = nullptr;
  std::span<const Node> behind_;
  std::vector<Wide> sums_;
};

/// From a table of all distances in the block. Does nothing and gives false if the table shows that
/// searches would be quicker.
bool add_by_table(const Block& block, const Ledger& ledger, double seconds, const Journal& journal);
bool suits_table(const Block& block);

/// From a search for each member.
void add_by_detours(std::span<const Block> blocks, const Ledger& ledger, double seconds,
                    const Journal& journal);

}  // namespace netfray::cpu::losses
