#pragma once

// Which GPU a job takes, if any, and which kinds of its work go there.

#include <functional>
#include <string>

#include "backend/timings.hpp"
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

}  // namespace netfray
