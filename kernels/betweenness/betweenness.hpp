#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "compute/betweenness.hpp"
#include "graph/components.hpp"
#include "netfray/graph_handle.hpp"

namespace netfray::gpu {

/// A component with fewer links is done on the host before a GPU could start on it.
inline constexpr Count kLeastLinks = 400;

/// Where betweenness changes its method. Tests lower these, so that small graphs reach every path.
struct SweepLimits {
  Node hub_degree = 256;         ///< a hub has more neighbours, and well more than the mean
  Node nodes_per_block = 128;    ///< a batch gets at most one thread block for so many nodes
  Node small_block = 4096;       ///< nodes; larger biconnected blocks get launches of their own
  Count launch_trips = 1 << 18;  ///< trips to memory in a row, of about a microsecond each
  Count component_links = kLeastLinks;  ///< an attack leaves a component with fewer to the host
};

inline constexpr SweepLimits kTinySweepLimits{.hub_degree = 6,
                                              .nodes_per_block = 8,
                                              .small_block = 12,
                                              .launch_trips = 200,
                                              .component_links = 4};

/// cpu::sweep_blocks() on a device, bit for bit.
std::optional<std::vector<Wide>> sweep_blocks(int device, const Workers& workers,
                                              const Blocks& blocks, bool unbounded,
                                              const SweepLimits& limits);

/// The items of highest betweenness in a component, highest first.
struct Leaders {
  std::vector<double> scores{};
  std::vector<Node> items{};
  double error = 0;  ///< relative: no score is further from the CPU's, which is summed otherwise
};

/// Gives the `few` leaders of a component that has a cycle, or nothing if a path count overflows.
/// `removed` is all that has left the graph so far; only what is new in it goes to the device.
using LeaderSearch = std::function<std::optional<Leaders>(
    const Component& component, std::span<const Count> removed, Count few)>;

/// Keeps a graph of under 2^32 links on a device while it is attacked. The host must hold it too.
LeaderSearch hold_for_attack(int device, const Workers& workers, const GraphHandle& graph,
                             bool links, const SweepLimits& limits);

}  // namespace netfray::gpu
