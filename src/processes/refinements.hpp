#pragma once

// Ways to improve any order, in near-linear time.

#include "netfray/orders.hpp"

namespace netfray {

/// Each removal becomes the earliest of the order in what is then the largest component. Scores in
/// one component do not depend on the others, so for a recalculated strategy this is the attack
/// that looks only at the largest. The order must be complete.
Order within_giant(const Graph& graph, const Order& order, const Workers& workers);

/// Greedy reinsertion (Braunstein et al. 2016). Of the removals that bring the largest component to
/// 1% of the nodes, or as low as the order gets it, those that prove needless move behind the rest.
Order with_reinsertion(const Graph& graph, Order order, const Workers& workers);

}  // namespace netfray
