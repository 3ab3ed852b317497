#pragma once

// Many lists, whose lengths only the device knows, shared among the blocks of one launch. Each list
// is cut into tiles, and the tiles of all lists are numbered in one sequence.

#include "kernels/counts/warp.cuh"

namespace netfray::gpu {

inline constexpr unsigned kWarps = kBlock / kWarp;

struct BlockSum {
  Node before;  ///< of the terms of the lower threads
  Node total;
};

/// For a whole block.
__device__ inline BlockSum block_sum(Node term) {
  __shared__ Node warp_totals[kWarps];
  Node through = term;
#pragma unroll
  for (unsigned step = 1; step < kWarp; step *= 2) {
    const Node lower = __shfl_up_sync(kAllLanes, through, step);
    through += lane_index() >= step ? lower : 0;
  }
  __syncthreads();
  if (lane_index() == kWarp - 1) warp_totals[threadIdx.x / kWarp] = through;
  __syncthreads();
  BlockSum sum{through - term, 0};
#pragma unroll
  for (unsigned warp = 0; warp < kWarps; ++warp) {
    sum.before += warp < threadIdx.x / kWarp ? warp_totals[warp] : 0;
    sum.total += warp_totals[warp];
  }
  return sum;
}

struct Tiles {
  Node* before;  ///< each list, and then the total
  Node lists;

  __device__ Node total() const { return before[lists]; }

  /// For a whole warp, whose lanes try 32 lists at a time.
  __device__ Node list_of(Node tile) const {
    Node low = 0;
    for (Node size = lists; size > 1;) {
      size = (size + kWarp - 1) / kWarp;
      const Node tried = min(low + lane_index() * size, lists);
      low += (__popc(__ballot_sync(kAllLanes, before[tried] <= tile)) - 1) * size;
    }
    return low;
  }

  /// For a whole block. Calls tiles_of(list) once for each list.
  template <class TilesOf>
  __device__ void number(TilesOf tiles_of) const {
    Node so_far = 0;
    for (Node first = 0; first < lists; first += kBlock) {
      const Node list = first + threadIdx.x;
      const BlockSum sum = block_sum(list < lists ? tiles_of(list) : 0);
      if (list < lists) before[list] = so_far + sum.before;
      so_far += sum.total;
    }
    if (threadIdx.x == 0) before[lists] = so_far;
  }

  /// For a whole grid. One block calls body(list, tile of that list) for each tile. The block that
  /// ends last then calls finish(), which saves a launch; it sees the others' writes through
  /// __ldcg. Idle blocks may start later still, so finish() must not change what they read.
  /// `ended` counts blocks, from 0 back to 0.
  template <class Body, class Finish>
  __device__ void share(Node* ended, Body body, Finish finish) const {
    const Node tiles = total();
    const Node last_block = min(max(tiles, 1U), gridDim.x) - 1;
    if (blockIdx.x > last_block) return;
    for (Node tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
      const Node list = list_of(tile);
      body(list, tile - before[list]);
    }
    __threadfence();
    __syncthreads();
    if (__syncthreads_or(threadIdx.x == 0 && atomicInc(ended, last_block) == last_block) == 0)
      return;
    __threadfence();
    finish();
  }
};

}  // namespace netfray::gpu
