#pragma once

// How much work makes a launch. A desktop's watchdog ends a kernel after two seconds, and a stop is
// noticed only between launches, so searches are cut to about a second.

#include "kernels/runtime.cuh"

namespace netfray::gpu {

/// The arcs that a multiprocessor follows in a second, where each loads a line of device memory.
/// This is assumed and not measured: 5 GB/s, of the 8 that a T4 has for each multiprocessor.
inline constexpr double kArcsPerSecond = 4e7;
/// The same where each loads 16 bytes of shared memory: about one arc in a clock cycle.
inline constexpr double kSharedArcsPerSecond = 32 * kArcsPerSecond;

/// A search that goes on from launch to launch must not keep the host waiting for a faulty device.
inline void require_headway(bool made) {
  if (!made) throw GpuFault("a search does not come to its end");
}

/// What the parts of such a search count on the device.
struct Headway {
  Count runs = 0;  ///< one for each part in each launch, until it has finished
  Count finished = 0;

  /// Takes the counts after a launch, and gives the parts that are left.
  Count update(Headway now, Count parts) {
    require_headway(now.runs > runs && now.finished <= parts);
    *this = now;
    return parts - finished;
  }
};

inline Count multiprocessors() { return attribute(cudaDevAttrMultiProcessorCount); }

/// The blocks of a kernel that the device holds at once.
template <class Kernel>
Count resident_blocks(Kernel kernel, unsigned threads = kBlock, std::size_t shared_bytes = 0) {
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes));
  return each * multiprocessors();
}

}  // namespace netfray::gpu
