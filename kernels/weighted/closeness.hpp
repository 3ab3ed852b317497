#pragma once

#include <vector>

#include "compute/weighted.hpp"
#include "netfray/workers.hpp"

namespace netfray::gpu {

/// weighted::closeness() on a device. No result depends on `launch_seconds`, which tests lower.
std::vector<double> weighted_closeness(int device, const Workers& workers,
                                       const weighted::Parts& parts, double launch_seconds = 1);

/// weighted::neighbourhood_closeness() on a device, for fewer than 2^32 arcs. It searches within
/// the graph's own rows, which pays if they are dense: cutting out would copy N^3 arcs.
std::vector<double> weighted_neighbourhood_closeness(int device, const Workers& workers,
                                                     const weighted::Arcs& rows,
                                                     const std::vector<double>& masses,
                                                     weighted::Decay decay,
                                                     double launch_seconds = 1);

}  // namespace netfray::gpu
