#pragma once

#include "analyses/efficiency.hpp"

namespace netfray {

/// What is left shrinks, so a probe costs about a third of the intact network.
inline constexpr double kStepsOfHalving = 20 / 3.0;

/// The fewest removals that leave at most half of the efficiency; empty if none do, or there was
/// none to lose. `known` has exact values of it, by removals.
std::optional<Count> removals_to_half(const Efficiency& efficiency, const UnitContext& context,
                                      const Order& order, std::map<Count, double> known);

}  // namespace netfray
