#pragma once

// Orders that come from one sort. Ties go by the seed: in a growth model a node's number is its
// age, so ties by number would bias an attack.

#include <span>
#include <vector>

#include "netfray/graph.hpp"
#include "netfray/seed.hpp"

namespace netfray {

/// The numbers below `count` in a uniformly random order.
std::vector<Count> shuffled(Count count, Stream stream, const Workers& workers);

/// The positions of the scores, which are not negative, from the highest score down.
std::vector<Count> highest_first(std::span<const double> scores, const Seed& seed,
                                 const Workers& workers);

std::vector<Count> by_degree(std::span<const Node> degree, const Seed& seed,
                             const Workers& workers);

/// A random node, its neighbours, theirs, and so on; then the same in what is left.
std::vector<Count> by_shells(const Graph& graph, const Seed& seed, const Workers& workers);

/// By distance along the circle from a random point. Angles are in 2^-64 turns.
std::vector<Count> by_arc(std::span<const Count> angles, const Seed& seed, const Workers& workers);

}  // namespace netfray
