#pragma once

#include <optional>
#include <vector>

#include "kernels/betweenness/betweenness.hpp"
#include "netfray/betweenness.hpp"

namespace netfray {

/// A small component is done before threads or a GPU could start on it.
inline Backend backend_for(const Component& component, const Backend& backend) {
  if (component.graph.edges.size() < 100) return {Workers(1)};
  return component.graph.edges.size() < gpu::kLeastLinks ? Backend{backend.workers} : backend;
}

/// sweep_blocks() on this device, or without one on the CPU.
std::optional<std::vector<Wide>> sweep_blocks_on(std::optional<int> device, const Workers& workers,
                                                 const Blocks& blocks, bool unbounded,
                                                 const gpu::SweepLimits& limits = {});

/// gpu::hold_for_attack(), or nothing if the back end would not use a GPU for it.
gpu::LeaderSearch hold_for_attack(const Backend& backend, const GraphHandle& graph, bool links,
                                  const gpu::SweepLimits& limits);

/// Runs every betweenness kernel on a tiny graph. May also throw GpuFault.
bool betweenness_matches_cpu(int device, const Workers& workers);

}  // namespace netfray
