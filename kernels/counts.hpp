#pragma once

#include "netfray/counts.hpp"

namespace netfray::gpu {

/// Where count() changes method or cuts its work. No result depends on these, and tests lower them
/// to reach with small graphs what only large ones otherwise would.
struct Limits {
  Count chunk_items = Count{1} << 23;          ///< nodes plus edges of the steps taken together
  Count neighbourhood_edges = Count{1} << 26;  ///< of the neighbourhoods taken together
  Count sweep_rows = Count{1} << 25;           ///< nodes times batches searched together
  Count shared_bytes = ~Count{0};              ///< for one block, if the device has as much
  Node hub_degree = 512;                       ///< above it a block shares a row; at most 1,022
  Node landmark_nodes = 8192;  ///< larger components have their sources ordered; same in all shares
  double pulled_arcs = 0.125;  ///< a sweep's level is pulled if the frontier has more of the arcs
  double launch_seconds = 1;   ///< at the rates of pace.cuh
};

/// netfray::count() on a device. The request has its implied flags set.
std::vector<std::vector<StepCounts>> count(int device, const Workers& workers,
                                           std::span<const Job> jobs, const Request& request,
                                           const Limits& limits = {});

/// The least device memory, in bytes, with which count() can do one job of this size.
Count count_memory(Node nodes, Count edges, const Request& request);

}  // namespace netfray::gpu
