#pragma once

#include <span>
#include <vector>

#include "compute/s1/linear.hpp"
#include "compute/s1/pairs.hpp"
#include "netfray/graph_handle.hpp"

namespace netfray {

/// Draws by the method of s1::PairSetup or s1::LinearSetup. A GPU sizes a buffer by the links to
/// expect.
template <class Setup>
GraphHandle sample_links(const Backend& backend, const HiddenSpace& space, Stream stream,
                         const std::function<double()>& expected_links);

/// Roughly, on one thread. A slowly falling probability takes more strides to the far side.
inline double linear_sampling_seconds(Count nodes, double exponent) {
  return static_cast<double>(nodes) * (4.5e-7 + 1.3e-6 / (exponent * exponent));
}

/// The links of a graph on a circle in each band of length. `starts` ascend from 0.
std::vector<Count> links_by_length(const Backend& backend, const GraphHandle& graph,
                                   std::span<const Count> angles, std::span<const double> starts);

}  // namespace netfray
