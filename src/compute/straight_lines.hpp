#pragma once

#include <span>

#include "graph/positions.hpp"
#include "netfray/backend.hpp"

namespace netfray::paths {

struct Sites {
  std::span<const Position> at;
  bool on_globe;

  /// The sum of 1/d to the sites before one. Infinite if one of those is in the same place.
  NETFRAY_HOST_DEVICE double closeness(Count site) const {
    double sum = 0;
    for (Count other = 0; other < site; ++other)
      sum += 1 / distance_between(at[site], at[other], on_globe);
    return sum;
  }
};

/// Sites::closeness() of each.
std::vector<double> straight_closeness(const Backend& backend, const Sites& sites);

}  // namespace netfray::paths
