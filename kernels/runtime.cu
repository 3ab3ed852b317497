// Errors, turns, and finding and starting devices.

#include <array>
#include <string>

#include "kernels/gpu.hpp"
#include "kernels/runtime.cuh"

namespace netfray::gpu {
namespace {

std::array<std::mutex, kMaxDevices> turns;
thread_local int device_in_turn = -1;

// No thread runs it. It is built like every other kernel, so it loads only if they do.
__global__ void probe() {}

// CUDA gives one error for no driver and for an old one, but a version only for the latter.
std::string why_driver_fails() {
  int version = 0;
  if (cudaDriverGetVersion(&version) != cudaSuccess || version == 0)
    return "no NVIDIA driver was found";
  constexpr int kMajor = CUDART_VERSION / 1000;
  const std::string release =
      kMajor == 12 ? " (525 or later)" : (kMajor == 13 ? " (580 or later)" : "");
  return "the NVIDIA driver is too old: it runs CUDA " + std::to_string(version / 1000) + "." +
         std::to_string(version % 1000 / 10) + ", and this build needs one for CUDA " +
         std::to_string(kMajor) + release + "; update it, or build with an older CUDA";
}

}  // namespace

void check(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or a later call's first launch would report it again
  const std::string path = file;
  const std::string message = std::string("CUDA: ") + cudaGetErrorString(status) + " at " +
                              path.substr(path.rfind('/') + 1) + ":" + std::to_string(line);
  if (status == cudaErrorMemoryAllocation) throw NoRoom(message);
  throw GpuFault(message);
}

Turn::Turn(int device) : lock_(turns.at(device)) {
  check(cudaSetDevice(device));
  lease_ = lease(device);
  begin_planning(device);
  device_in_turn = device;
}

Turn::~Turn() {
  abandon_downloads();
  device_in_turn = -1;
}

int current_device() { return device_in_turn; }

int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_device()));
  return value;
}

GpuSurvey survey() {
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
    return {.why_none = status == cudaErrorInsufficientDriver ? why_driver_fails()
                                                              : cudaGetErrorString(status)};
  }
  GpuSurvey found{.why_none = "no GPU of compute capability 7.5 or later was found"};
  for (int device = 0; device < std::min(devices, kMaxDevices); ++device) {
    cudaDeviceProp card{};
    if (const cudaError_t status = cudaGetDeviceProperties(&card, device); status != cudaSuccess) {
      found.why_none = cudaGetErrorString(cudaGetLastError());
    } else if (card.major * 10 + card.minor >= 75) {
      found.gpus.push_back({device, card.name, card.totalGlobalMem, card.multiProcessorCount});
    }
  }
  if (!found.gpus.empty()) found.why_none.clear();
  return found;
}

std::string start(int device) {
  cudaFuncAttributes loaded{};
  cudaError_t status = cudaSetDevice(device);
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&loaded, probe);
  static_cast<void>(cudaGetLastError());
  if (status == cudaErrorUnsupportedPtxVersion) return "its driver is older than this build's nvcc";
  return status == cudaSuccess ? "" : cudaGetErrorString(status);
}

}  // namespace netfray::gpu
