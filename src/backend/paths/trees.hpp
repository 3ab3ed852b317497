#pragma once

// Betweenness and efficiency drops along lengths or directions.

#include "netfray/betweenness.hpp"
#include "netfray/counts.hpp"

namespace netfray::paths {

/// betweenness(), with ties not yet levelled.
std::vector<double> tree_betweenness(const Backend& backend, const Graph& graph,
                                     const BetweennessOptions& options, const Journal& journal);

/// What each of these items takes from the sum of 1/d over ordered pairs, divided by `pairs`. The
/// graph should be one component.
std::vector<double> tree_losses(const Backend& backend, const Graph& graph, bool links,
                                std::span<const Count> items, double pairs,
                                const Journal& journal = {});

/// The same for every item on undirected hops, in fixed point and not divided. The CPU does it.
std::vector<Wide> hop_losses(const Workers& workers, const Graph& graph, bool links,
                             const Journal& journal = {});

// Rough seconds on one thread.
double tree_betweenness_seconds(const Outline& outline, Node sources);
double tree_loss_seconds(const Outline& outline);

}  // namespace netfray::paths
