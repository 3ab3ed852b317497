#pragma once

// Each model describes itself in its own file; catalogue.cpp lists them.

#include "netfray/models.hpp"

namespace netfray {

Parameter nodes_parameter();

inline Count pair_count(Count nodes) { return nodes * (nodes - 1) / 2; }

/// The plan of a model whose time and host memory go with its size. Refuses too many edges.
ModelPlan linear_plan(Count nodes, Count edges, double seconds_per_edge, Count bytes_per_edge,
                      Count bytes_per_node);

}  // namespace netfray
