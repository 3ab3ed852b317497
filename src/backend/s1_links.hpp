#pragma once

#include <span>
#include <vector>

#include "netfray/graph_handle.hpp"

namespace netfray {

/// The links of a graph on a circle in each band of length. `starts` ascend from 0.
std::vector<Count> links_by_length(const Backend& backend, const GraphHandle& graph,
                                   std::span<const Count> angles, std::span<const double> starts);

}  // namespace netfray
