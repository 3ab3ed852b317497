#pragma once

// Orders that search the distances again after each removal, in the component that it hit.

#include <vector>

#include "backend/betweenness.hpp"
#include "netfray/backend.hpp"
#include "netfray/graph.hpp"
#include "netfray/journal.hpp"
#include "netfray/seed.hpp"

namespace netfray {

struct Recalculation {
  bool links = false;
  bool within_giant = false;
  Count batch = 1;       ///< removals between searches
  Node sources = 0;      ///< for betweenness; 0 is all
  Count candidates = 0;  ///< for the greedy order; 0 is all
  gpu::SweepLimits limits{};
};

std::vector<Count> by_current_betweenness(const GraphHandle& graph, const Recalculation& how,
                                          const Seed& seed, const Backend& backend,
                                          const Journal& journal);

/// Always what takes most from the global efficiency.
std::vector<Count> by_current_loss(const Graph& graph, const Recalculation& how, const Seed& seed,
                                   const Backend& backend, const Journal& journal);

}  // namespace netfray
