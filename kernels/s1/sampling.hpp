#pragma once

#include <span>

#include "compute/s1/linear.hpp"
#include "compute/s1/pairs.hpp"
#include "netfray/graph_handle.hpp"

namespace netfray::gpu {

template <class Setup>
struct S1Draw {
  const Setup* setup;
  Count expected_edges;  ///< sizes a buffer, and has no effect on the result
};

/// Draws graphs of one dimension together, and leaves them on the device. No more than `most_keys`
/// edges are sorted at a time, and fewer if memory is short.
std::vector<GraphHandle> s1_graphs(int device, const Workers& workers,
                                   std::span<const S1Draw<s1::PairSetup>> draws,
                                   Count most_keys = kMaxEdges);
std::vector<GraphHandle> s1_graphs(int device, const Workers& workers,
                                   std::span<const S1Draw<s1::LinearSetup>> draws,
                                   Count most_keys = kMaxEdges);

/// A graph on a circle, and the ascending lengths at which bands start, the first at 0.
struct LengthBands {
  GraphHandle graph;
  std::span<const Count> angles;
  std::span<const double> starts;
};

/// The links in each band.
std::vector<std::vector<Count>> links_by_length(int device, std::span<const LengthBands> graphs);

}  // namespace netfray::gpu
