#pragma once

// How fast this machine's CPU and GPU were, when each kind of work was last timed on them.

#include <optional>
#include <string_view>

#include "netfray/backend.hpp"

namespace netfray {

inline constexpr std::pair<Work, std::string_view> kWorkNames[] = {
    {Work::distances, "distances"},
    {Work::triangles, "triangles"},
    {Work::betweenness, "betweenness"},
    {Work::weighted, "weighted"},
    {Work::sampling, "sampling"}};

/// A rate is the estimated seconds of work that are done in one real second.
struct Timings {
  double start_seconds = 0;  ///< of the GPU, with its self-check
  ByWork thread_rate{};
  ByWork gpu_rate{};
};

/// Takes about a second, on a GPU that has been started. Stores them for later runs, unless another
/// process was using the GPU. Throws GpuFault.
Timings take_timings(const Gpu& gpu, const Workers& workers);

std::optional<Timings> stored_timings(const Gpu& gpu);

/// Those of every GPU that has been timed, which can be read without loading the driver.
std::vector<Timings> stored_timings();

}  // namespace netfray
