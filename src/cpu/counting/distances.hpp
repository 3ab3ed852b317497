#pragma once

#include "cpu/counting/resources.hpp"
#include "netfray/counts.hpp"

namespace netfray::cpu::counting {

/// Fills in a step's pairs, samples and, for nodes that have edges, closeness and component, given
/// its giant_first_node. That is `weight` of the call's progress.
void count_distances(const Adjacency& graph, const Request& request, Stream sources,
                     const Resources& resources, double weight, StepCounts& counts);

/// The sum of fixed 1/d over all ordered pairs.
Wide total_closeness(Node nodes, std::span<const Edge> edges, const Resources& resources);

}  // namespace netfray::cpu::counting
