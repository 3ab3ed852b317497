#pragma once

#include <vector>

#include "netfray/backend.hpp"
#include "netfray/declaration.hpp"
#include "netfray/journal.hpp"
#include "netfray/seed.hpp"

namespace netfray {

struct BetweennessOptions {
  bool links = false;  ///< score the positions in Graph::edges, not the nodes
  /// If not 0, a component of more nodes gets an unbiased estimate from this many sources: those
  /// with the smallest (random_key(stream, node), node).
  Node sources = 0;
  Stream stream{};
};

/// For each node or link, the sum over pairs of the share of their shortest paths that pass through
/// it (Brandes 2001). The pairs are ordered only in a directed graph, and a node's own do not
/// count. With a demand they are its trips, and each counts by its amount. Paths follow the
/// lengths, and those within a relative 1e-10 are equal. Scores that agree to 12 digits are made
/// equal, so that symmetric nodes tie. Time is about sources times edges.
std::vector<double> betweenness(const Backend& backend, const Graph& graph,
                                const BetweennessOptions& options = {},
                                const Journal& journal = {});

/// A rough time on one thread.
double betweenness_cpu_seconds(const Outline& outline, const BetweennessOptions& options = {});

}  // namespace netfray
