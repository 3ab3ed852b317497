#pragma once

// The near-linear ways to make, or improve, a removal order.

#include <span>
#include <vector>

#include "graph/positions.hpp"
#include "netfray/graph.hpp"
#include "netfray/orders.hpp"
#include "netfray/seed.hpp"

namespace netfray {

// Orders that come from one sort. Ties go by the seed: in a growth model a node's number is its
// age, so ties by number would bias an attack.

/// The numbers below `count` in a uniformly random order.
std::vector<Count> shuffled(Count count, Stream stream, const Workers& workers);

/// The positions of the scores, which are not negative, from the highest score down.
std::vector<Count> highest_first(std::span<const double> scores, const Seed& seed,
                                 const Workers& workers);

std::vector<Count> by_degree(std::span<const Node> degree, const Seed& seed,
                             const Workers& workers);

/// The same from the lowest of any numbers up, with NaN last.
std::vector<Count> lowest_first(std::span<const double> numbers, const Seed& seed,
                                const Workers& workers);

/// A node, its neighbours, theirs, and so on; then the same from a random node of what is left.
std::vector<Count> by_shells(const Graph& graph, std::optional<Node> start, const Seed& seed,
                             const Workers& workers);

/// By distance from a node that has a position, by default a random one. Those without come last.
std::vector<Count> by_distance(const NodePositions& positions, std::optional<Node> start,
                               const Seed& seed, const Workers& workers);

/// By distance along the circle from a random point. Angles are in 2^-64 turns.
std::vector<Count> by_arc(std::span<const Count> angles, const Seed& seed, const Workers& workers);

// Node orders that look again after each removal, at nearby degrees only.

std::vector<Count> by_current_degree(const Graph& graph, const Seed& seed, const Workers& workers);

/// Always the highest degree within the 2-core (Zdeborova, Zhang and Zhou 2016); once no cycle is
/// left, the centroid of the largest tree.
std::vector<Count> by_core_degree(const Graph& graph, const Seed& seed, const Workers& workers);

/// Always the highest (k - 1) times the sum of (k - 1) over the nodes at distance `radius` (Morone
/// and Makse 2015). Ties, such as the zeros of small components, go by degree and then by the seed.
std::vector<Count> by_collective_influence(const Graph& graph, unsigned radius, const Seed& seed,
                                           const Workers& workers);

// Ways to improve any order, in near-linear time.

/// Each removal becomes the earliest of the order in what is then the largest component. Scores in
/// one component do not depend on the others, so for a recalculated strategy this is the attack
/// that looks only at the largest. The order must be complete.
Order within_giant(const Graph& graph, const Order& order, const Workers& workers);

/// Greedy reinsertion (Braunstein et al. 2016). Of the removals that bring the largest component to
/// 1% of the nodes, or as low as the order gets it, those that prove needless move behind the rest.
Order with_reinsertion(const Graph& graph, Order order, const Workers& workers);

}  // namespace netfray
