#pragma once

#include "cpu/counting/thread_slots.hpp"
#include "netfray/counts.hpp"

namespace netfray::cpu::counting {

/// Fills in a step's pairs, samples and, for nodes that have edges, closeness and component, given
/// its giant_first_node. That is `weight` of the call's progress.
void count_distances(const Adjacency& graph, const Request& request, Stream sources,
                     const ThreadSlots& resources, double weight, StepCounts& counts);

/// The sum of fixed 1/d over all ordered pairs.
Wide total_closeness(Node nodes, std::span<const Edge> edges, const ThreadSlots& resources);

}  // namespace netfray::cpu::counting
