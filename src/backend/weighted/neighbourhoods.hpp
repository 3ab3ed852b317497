#pragma once

#include <vector>

#include "backend/weighted/subgraphs.hpp"
#include "compute/weighted.hpp"
#include "netfray/backend.hpp"

namespace netfray::weighted {

/// The graphs that each node's neighbours induce in one step.
struct Neighbourhoods {
  const Subgraphs& subgraphs;
  Step step;
  Arcs rows = subgraphs.rows(step);
  std::vector<double> masses{};  ///< by arc: its target's, as a neighbour of its origin
  Decay decay = Decay::inverse;
};

/// By arc: its target's closeness among its origin's neighbours, their shares added in row order.
std::vector<double> neighbourhood_closeness(const Backend& backend, const Neighbourhoods& around);

/// The same, by cutting the neighbourhoods out as parts for closeness().
std::vector<double> closeness_of_cut_outs(const Backend& backend, const Neighbourhoods& around);

}  // namespace netfray::weighted
