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

inline Count multiprocessors() { return attribute(cudaDevAttrMultiProcessorCount); }

}  // namespace netfray::gpu
