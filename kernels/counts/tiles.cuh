#pragma once

// Many lists, whose lengths only the device knows, shared among the blocks of one launch. Each list
// is cut into tiles, and the tiles of all lists are numbered in one sequence.

#include <cub/block/block_scan.cuh>

#include "kernels/warp.cuh"

namespace netfray::gpu {

struct BlockSum {
  Node before;  ///< of the terms of the lower threads
  Node total;
};

/// For a whole block.
__device__ inline BlockSum block_sum(Node term) {
  using Scan = cub::BlockScan<Node, kBlock, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  __syncthreads();  // the last call may still be reading it
  BlockSum sum{};
  Scan(storage).ExclusiveSum(term, sum.before, sum.total);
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
