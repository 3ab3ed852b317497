#pragma once

#include <span>
#include <vector>

#include "netfray/graph.hpp"
#include "netfray/seed.hpp"

namespace netfray::circle {

/// The nodes of a connected graph around a circle, one to a unit of its length, so that links are
/// short. A link is as good as short up to the product of its ends' reaches. Communities are found
/// within communities, and then ordered from the largest down, by moving and turning whole arcs.
std::vector<Node> ring_order(const Graph& graph, std::span<const double> reaches, Stream stream,
                             const Workers& workers);

}  // namespace netfray::circle
