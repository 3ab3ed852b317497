#pragma once

// Which source batches, of whichever components, are swept together.

#include "kernels/counts/search.cuh"

namespace netfray::gpu {

/// Up to 1,024 sources of one component.
struct alignas(16) SourceBatch {
  Node first_node;  ///< the component's position in the layout
  Node nodes;
  Node hubs;
  Node wide;          ///< the hubs included
  Node first_row;     ///< in the sweep's arrays that go by batch, then by node
  Node first_mark;    ///< in those that go by group, then by node
  unsigned mark_bit;  ///< its bit in the marks of its group
  Node first_source;  ///< by rank in the component
  Node sources;
  Node slot;  ///< the component's

  /// Whole warps, so that batches share no word of a bitmap.
  constexpr Node rows() const { return (nodes + kWarp - 1) / kWarp * kWarp; }
};

/// Up to 32 consecutive batches of one component. A node's marks have one bit for each.
struct BatchGroup {
  Node first_batch;
  Node batches;
};

struct SweepPlan {
  std::vector<SourceBatch> batches{};
  std::vector<BatchGroup> groups{};
  Count rows = 0;
  Count marks = 0;
  Count group_arcs = 0;  ///< the components' arcs, once for each group
  Count batch_arcs = 0;  ///< and once for each batch
  double pairs = 0;      ///< of a source and a node
};

/// Fills each sweep up to the free memory, and to the work that one level's launch may have.
std::vector<SweepPlan> plan_sweeps(std::span<const SourceRange> ranges, const Limits& limits);

}  // namespace netfray::gpu
