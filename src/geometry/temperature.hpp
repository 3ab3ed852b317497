#pragma once

// Beta, from the clustering that the model gives at it.

#include "geometry/placement.hpp"
#include "netfray/graph_handle.hpp"

namespace netfray::circle {

inline constexpr double kLeastBeta = 1.01;
inline constexpr double kMostBeta = 20;

/// The reaches that give each node its degree, on average over all places.
std::vector<double> reaches_for(const Adjacency& rows, double beta);

/// That of the nodes of degree 2 or more; 0 if there is none.
double clustering_of(const Backend& backend, std::span<const GraphHandle> graphs);

/// The same over some graphs that are drawn from these places.
double drawn_clustering(const Backend& backend, std::span<const Spot> spots, double beta,
                        Seed seed);

/// Where a rising function of beta meets `wanted`, within the limits. `guess` is where to start.
double solve_for_beta(const std::function<double(double)>& clustering, double wanted, double guess);

}  // namespace netfray::circle
