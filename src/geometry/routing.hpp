#pragma once

#include "netfray/hidden_space.hpp"
#include "netfray/journal.hpp"
#include "netfray/metrics.hpp"

namespace netfray::circle {

/// Greedy routes within the largest component of a graph on a circle, whatever its directions and
/// weights. They go to all its nodes, or unless `targets` is 0 to so many: those with the least
/// random keys.
RouteTotals greedy_routes(const Backend& backend, const Graph& graph, const HiddenSpace& space,
                          Node targets, Stream stream, const Journal& journal = {});

/// Roughly, on one thread.
double routing_seconds(Node nodes, Count edges, Node targets);

}  // namespace netfray::circle
