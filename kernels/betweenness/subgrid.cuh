#pragma once

// A subgrid is some consecutive thread blocks that work as one. All of a grid's subgrids are
// equally large.

#include "kernels/runtime.cuh"

namespace netfray::gpu {

struct Subgrid {
  unsigned blocks;
  Count* arrivals;  ///< for each subgrid; 0 before the first launch

  __device__ unsigned number() const { return blockIdx.x / blocks; }
  __device__ unsigned block() const { return blockIdx.x % blocks; }
  __device__ unsigned thread() const { return block() * blockDim.x + threadIdx.x; }
  __device__ unsigned threads() const { return blocks * blockDim.x; }

  /// __syncthreads() for the subgrid. The fences pass one block's writes on to the others.
  __device__ void sync() const {
    __syncthreads();
    if (blocks == 1) return;
    if (threadIdx.x == 0) {
      __threadfence();
      const Count all = (atomic_add(arrivals + number(), 1) / blocks + 1) * blocks;
      const volatile Count& arrived = arrivals[number()];
      while (arrived < all) continue;
      __threadfence();
    }
    __syncthreads();
  }
};

/// Blocks that wait for each other must all run at once, which only a cooperative launch promises.
template <class Job>
void launch_subgrids(void (*kernel)(Subgrid, Job), Subgrid subgrid, Grid grid, Job job) {
  if (subgrid.blocks == 1) return launch(kernel, grid, subgrid, job);
  void* arguments[] = {&subgrid, &job};
  check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), grid.blocks,
                                    grid.threads, arguments, grid.shared_bytes));
}

}  // namespace netfray::gpu
