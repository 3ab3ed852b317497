#pragma once

// The back ends' work on a sequence, in parts if it is long or a team shares it.

#include "analyses/analysis.hpp"
#include "netfray/metrics.hpp"
#include "netfray/weighted.hpp"

namespace netfray {

std::vector<StepCounts> count_steps(const UnitContext& context, const Sequence& sequence,
                                    Request request);
std::vector<WeightedEfficiency> weigh_steps(const UnitContext& context, const Sequence& sequence,
                                            WeightedRequest request);
std::vector<TripTotals> trip_steps(const UnitContext& context, const Sequence& sequence);
/// To so many targets, or with 0 to all.
std::vector<RouteTotals> route_steps(const UnitContext& context, const Sequence& sequence,
                                     Node targets);

/// The sum of 1/d along straight lines, over the ordered pairs of each step's nodes.
std::vector<double> straight_steps(const UnitContext& context, const Sequence& sequence);

/// The sequence of only these steps, which ascend.
Sequence only_steps(const Sequence& sequence, std::span<const Step> steps);

}  // namespace netfray
