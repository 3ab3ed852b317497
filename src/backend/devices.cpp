#include "kernels/devices.hpp"

#include <unistd.h>

#include "backend/transfers.hpp"
#include "netfray/backend.hpp"

namespace netfray {

GpuSurvey find_gpus() {
  if constexpr (gpu::kBuilt) {
    static const pid_t first_user = getpid();
    if (getpid() == first_user) return gpu::survey();
    return {.why_none = "CUDA was started before this process was forked; spawn it instead"};
  }
  return {.why_none = "this build has no CUDA, as nvcc was not found or was turned off"};
}

std::string start_gpu([[maybe_unused]] int gpu) {
  if constexpr (gpu::kBuilt) return gpu::start(gpu);
  return find_gpus().why_none;
}

Count free_gpu_memory([[maybe_unused]] int gpu) {
  if constexpr (gpu::kBuilt) return gpu::free_memory(gpu);
  return 0;
}

std::shared_ptr<const void> lease_gpu([[maybe_unused]] int gpu) {
  if constexpr (gpu::kBuilt) return gpu::lease(gpu);
  return {};
}

double gpu_transfer_seconds([[maybe_unused]] int gpu) {
  if constexpr (gpu::kBuilt) return gpu::transfer_seconds(gpu);
  return 0;
}

}  // namespace netfray
