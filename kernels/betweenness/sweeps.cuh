#pragma once

#include <functional>

#include "kernels/betweenness/betweenness.hpp"
#include "kernels/runtime.cuh"

namespace netfray::gpu {

/// Blocks, as they lie on the device.
struct Sweeps {
  bool links;
  const Count* offsets;
  const Node* targets;
  const double* behind;
  const BlockSources* batches;  ///< those without lanes come last
  Wide* sums;                   ///< by place; the sweeps add to them

  // The sizes may be upper bounds.
  Count batch_count;
  Count largest;
  double mean_degree;
};

/// What the sweeps met, apart from the scores.
struct Tally {
  double pairs = 0;      ///< ordered, each node with itself too
  double crossings = 0;  ///< the links, or the inner nodes, on one shortest path of each pair
  Node depth = 0;
  Node overflowed = 0;

  /// Throws GpuFault unless every pair was reached, and the scores add up to its crossings.
  void check(double all_pairs, double sum_of_scores) const;
};

/// Calls `fetch` to queue what needs the sums, then waits. Short work costs one wait in all, for
/// `fetch` is also tried after the first launch. It must be safe to repeat.
Tally sweep(const Workers& workers, const Sweeps& sweeps, bool unbounded, const SweepLimits& limits,
            const std::function<void()>& fetch);

}  // namespace netfray::gpu
