#pragma once

// Betweenness and efficiency drops along lengths or directions, or for a demand.

#include "compute/tree_graph.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/counts.hpp"

namespace netfray::paths {

/// Every node, or with a demand its origins.
std::vector<TreeSource> all_sources(const Graph& graph);

/// What an efficiency over the original N is a mean over: the ordered pairs, or the trips.
inline double all_pairs(const Graph& graph) {
  return graph.demand ? graph.demand->total() : graph.nodes * (graph.nodes - 1.0);
}

/// The sums of a view of these rows, in rounds. `seconds` is roughly their time on one thread.
std::vector<double> sum_trees(const Backend& backend, const TreeRows& rows, const TreeGraph& view,
                              std::vector<TreeSource> sources, double seconds,
                              const Journal& journal);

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
