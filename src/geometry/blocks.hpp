#pragma once

#include <span>
#include <vector>

#include "netfray/graph.hpp"

namespace netfray::circle {

/// Sets of nodes that move as one, and how strongly the links between them pull.
struct BlockGraph {
  struct Pull {
    Node block;
    float weight;
  };

  std::vector<Node> widths{};
  std::vector<Count> offsets{0};
  std::vector<Pull> all{};

  Node size() const { return widths.size(); }
  /// The strongest first.
  std::span<const Pull> pulls(Node block) const {
    return {all.data() + offsets[block], all.data() + offsets[block + 1]};
  }
};

/// Improves a cyclic order of the blocks, for the least sum of weight times the logarithm of the
/// distance. A move spans at most `span` blocks.
void arrange(const BlockGraph& blocks, std::vector<Node>& order, Count span,
             const Workers& workers);

}  // namespace netfray::circle
