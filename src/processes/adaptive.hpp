#pragma once

// Node orders that look again after each removal, at nearby degrees only.

#include <vector>

#include "netfray/graph.hpp"
#include "netfray/seed.hpp"

namespace netfray {

std::vector<Count> by_current_degree(const Graph& graph, const Seed& seed, const Workers& workers);

/// Always the highest degree within the 2-core (Zdeborova, Zhang and Zhou 2016); once no cycle is
/// left, the centroid of the largest tree.
std::vector<Count> by_core_degree(const Graph& graph, const Seed& seed, const Workers& workers);

/// Always the highest (k - 1) times the sum of (k - 1) over the nodes at distance `radius` (Morone
/// and Makse 2015). Ties, such as the zeros of small components, go by degree and then by the seed.
std::vector<Count> by_collective_influence(const Graph& graph, unsigned radius, const Seed& seed,
                                           const Workers& workers);

}  // namespace netfray
