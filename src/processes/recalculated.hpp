#pragma once

// Orders that score again after each removal, in the component that it hit.

#include <vector>

#include "backend/betweenness.hpp"
#include "netfray/journal.hpp"
#include "netfray/scores.hpp"

namespace netfray {

struct Recalculation {
  bool links = false;
  bool within_giant = false;
  Count batch = 1;       ///< removals between searches
  Node sources = 0;      ///< for betweenness; 0 is all
  Count candidates = 0;  ///< for the greedy order; 0 is all
  gpu::SweepLimits limits{};
  Count enough = kMaxEdges;  ///< the items after so many are left in random order
};

/// `values` has the score's own keys.
std::vector<Count> by_current_score(const Graph& graph, const Score& score, const Values& values,
                                    const Recalculation& how, const Seed& seed,
                                    const Backend& backend, const Journal& journal);

/// The same order as that, where a GPU may hold the graph.
std::vector<Count> by_current_betweenness(const GraphHandle& graph, const Recalculation& how,
                                          const Seed& seed, const Backend& backend,
                                          const Journal& journal);

/// Always what takes most from the global efficiency.
std::vector<Count> by_current_loss(const Graph& graph, const Recalculation& how, const Seed& seed,
                                   const Backend& backend, const Journal& journal);

}  // namespace netfray
