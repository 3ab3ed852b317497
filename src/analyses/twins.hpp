#pragma once

// An embedded network beside the model that was fitted to it.

#include "analyses/analysis.hpp"

namespace netfray {

TableSchema twins_schema();
TableSchema connection_schema();

struct Twins {
  Table degrees;           ///< for twins_schema()
  double own_clustering;   ///< of the nodes of degree 2 or more
  double twin_clustering;  ///< the same, as a mean
};

/// Draws some graphs from a plain network's hidden space.
Twins compare_with_twins(const Network& network, Seed seed, const Backend& backend);

/// The share of the pairs that are linked, by their distance over the reach of their hidden
/// degrees.
Table connection_table(const Network& network, const Workers& workers);

}  // namespace netfray
