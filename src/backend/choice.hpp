#pragma once

// Which GPU a job takes, if any, and which kinds of its work go there, and what that rests on.

#include <functional>
#include <optional>
#include <string>

#include "netfray/backend.hpp"
#include "netfray/team.hpp"

namespace netfray {

struct GpuDemand {
  /// If so, a GPU is taken and does all that it can, however slow it is.
  bool required = false;
  ByWork seconds{};  ///< estimated for one thread
  /// Why the job does not fit in so many bytes of the GPU; empty if it does.
  std::function<std::string(const Backend&, Count)> misfit = [](auto&&...) { return ""; };
};

struct GpuChoice {
  Backend backend;
  Gpu gpu{};
  Count free_bytes = 0;
  std::string why_none{};
};

GpuChoice choose_gpu(const Workers& workers, const GpuDemand& demand, const Team& team = {});

std::optional<Timings> stored_timings(const Gpu& gpu);

/// Those of every GPU that has been timed, which can be read without loading the driver.
std::vector<Timings> stored_timings();

/// What finding and starting the GPU took, when this process did that.
double gpu_start_seconds(int gpu);

/// Makes the next start_gpu() check it again.
void distrust_gpu(int gpu);

/// The other netfray processes of this user that work on it. It is not started.
unsigned other_gpu_users(int gpu);

/// The time that this process has spent on copies to and from it, since it first asked.
double gpu_transfer_seconds(int gpu);

}  // namespace netfray
