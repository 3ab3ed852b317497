#include <unistd.h>

#include <atomic>
#include <map>
#include <mutex>

#include "backend/choice.hpp"
#include "backend/trials.hpp"
#include "core/machine.hpp"
#include "kernels/gpu.hpp"
#include "netfray/backend.hpp"
#include "netfray/error.hpp"

namespace netfray {
namespace {

struct Started {
  bool trusted = false;
  double seconds = 0;
};

std::mutex started_mutex;
std::map<int, Started> started_gpus;
std::atomic<double> driver_seconds = 0;  // the first survey loads the driver

}  // namespace

GpuSurvey find_gpus() {
  if constexpr (gpu::kBuilt) {
    static const pid_t first_user = getpid();
    if (getpid() != first_user)
      return {.why_none = "CUDA was started before this process was forked; spawn it instead"};
    const Stopwatch watch;
    GpuSurvey survey = gpu::survey();
    driver_seconds = std::max(driver_seconds.load(), watch.seconds());
    return survey;
  }
  return {.why_none = "this build has no CUDA; README.md says how to get one that has"};
}

std::string start_gpu([[maybe_unused]] int gpu) {
  if constexpr (gpu::kBuilt) {
    const std::scoped_lock lock(started_mutex);
    Started& started = started_gpus[gpu];
    if (started.trusted) return {};
    const Stopwatch watch;
    if (std::string why_not = gpu::start(gpu); !why_not.empty()) return why_not;
    try {
      check_against_cpu(gpu);
    } catch (const GpuFault& fault) {
      return std::string("it failed its self-check: ") + fault.what();
    }
    started = {true, std::max(started.seconds, watch.seconds())};
    return {};
  }
  return find_gpus().why_none;
}

double gpu_start_seconds(int gpu) {
  const std::scoped_lock lock(started_mutex);
  return driver_seconds + started_gpus[gpu].seconds;
}

void distrust_gpu(int gpu) {
  const std::scoped_lock lock(started_mutex);
  started_gpus[gpu].trusted = false;
}

unsigned other_gpu_users([[maybe_unused]] int gpu) {
  if constexpr (gpu::kBuilt) return gpu::other_users(gpu);
  return 0;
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
