#pragma once

// The distributions that the analysis measure gives beside its metrics.

#include "analyses/analysis.hpp"

namespace netfray {

TableSchema degrees_schema();
Table degree_table(const HeldNetwork& network, const StepCounts& counts, bool with_triangles);

TableSchema link_lengths_schema();
Table link_length_table(const UnitContext& context);

}  // namespace netfray
