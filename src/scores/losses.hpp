#pragma once

// A loss is what a node or link takes from the sum of 1/d over ordered pairs. On undirected hops it
// is an integer, in fixed point, so that every way of finding it gives the same bits.

#include "netfray/counts.hpp"
#include "netfray/declaration.hpp"
#include "netfray/journal.hpp"

namespace netfray {

/// The losses of these items of a connected graph, divided by `pairs`. On undirected hops they come
/// by the quicker of paths::hop_losses() and losses_by_counting().
std::vector<double> losses(const Backend& backend, const Graph& graph, bool links,
                           std::span<const Count> items, double pairs, const Journal& journal = {});

/// Rough seconds on one thread for so many items.
double losses_cpu_seconds(const Outline& outline, Count items);

/// Counts all distances without each item: cheap for a few items, or on a GPU.
std::vector<Wide> losses_by_counting(const Backend& backend, const Graph& graph, bool links,
                                     std::span<const Count> items, const Journal& journal = {});

}  // namespace netfray
