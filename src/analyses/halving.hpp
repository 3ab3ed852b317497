#pragma once

#include <map>
#include <optional>

#include "analyses/analysis.hpp"

namespace netfray {

/// The fewest removals that leave at most half of the intact global efficiency; empty if none do,
/// or there was none to lose. `closeness` has the exact sums of 1/d already known, by removals.
std::optional<Count> removals_to_half_efficiency(const UnitContext& context, const Order& order,
                                                 std::map<Count, double> closeness);

}  // namespace netfray
