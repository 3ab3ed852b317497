// Preloaded in front of the shared CUDA runtime, this makes a GPU fail in the ways that these
// variables ask for. Waits count from 1.
//
//   FAULT_ERROR_FROM_WAIT    this wait and all later ones report an illegal address
//   FAULT_ERROR_FROM_PEEK    the same for the checks that CUB and Thrust make after their launches
//   FAULT_WRONG_FROM_WAIT    from this wait on, one bit of each download is wrong
//   FAULT_LARGEST_BLOCK      larger allocations are refused, however much is said to be free
//   FAULT_FULL_DEVICE        this device says that almost none of its memory is free
//   FAULT_DRIVER_VERSION     the driver runs only this CUDA, such as 12020
//   FAULT_TELL_MEMORY        no fault: say at exit how much memory was held at most, and still is

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

namespace {

template <class Function>
Function* real(Function* /*own*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::optional<long> asked(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::optional(std::strtol(value, nullptr, 10)) : std::nullopt;
}

// The program's threads take turns on a device.
long waits = 0;
std::vector<std::span<std::uint32_t>> downloads;

struct Ledger {
  std::map<void*, size_t> blocks;
  size_t bytes = 0;
  size_t most = 0;

  ~Ledger() {
    if (asked("FAULT_TELL_MEMORY")) std::fprintf(stderr, "held %zu, holds %zu\n", most, bytes);
  }
} ledger;

bool has_begun(const char* variable) { return waits >= asked(variable).value_or(waits + 1); }

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  if (kind == cudaMemcpyDeviceToHost)
    downloads.emplace_back(static_cast<std::uint32_t*>(to), bytes / 4);
  return real(cudaMemcpyAsync, __func__)(to, from, bytes, kind, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const cudaError_t status = real(cudaStreamSynchronize, __func__)(stream);
  ++waits;
  for (const std::span<std::uint32_t> words : std::exchange(downloads, {})) {
    const auto backwards = std::views::reverse(words);
    const auto last = std::ranges::find_if(backwards, [](std::uint32_t word) { return word != 0; });
    if (last != backwards.end() && has_begun("FAULT_WRONG_FROM_WAIT")) *last ^= 1;
  }
  return has_begun("FAULT_ERROR_FROM_WAIT") ? cudaErrorIllegalAddress : status;
}

cudaError_t cudaPeekAtLastError() {
  static long peeks = 0;
  const std::optional<long> first = asked("FAULT_ERROR_FROM_PEEK");
  return first && ++peeks >= *first ? cudaErrorIllegalAddress
                                    : real(cudaPeekAtLastError, __func__)();
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (const auto most = asked("FAULT_LARGEST_BLOCK"); most && std::cmp_greater(bytes, *most)) {
    std::fputs("refused an allocation\n", stderr);
    return cudaErrorMemoryAllocation;
  }
  const cudaError_t status = real(cudaMalloc, __func__)(memory, bytes);
  if (status == cudaSuccess)
    ledger.most = std::max(ledger.most, ledger.bytes += ledger.blocks[*memory] = bytes);
  return status;
}

cudaError_t cudaFree(void* memory) {
  ledger.bytes -= std::exchange(ledger.blocks[memory], 0);
  return real(cudaFree, __func__)(memory);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const cudaError_t status = real(cudaMemGetInfo, __func__)(free, total);
  int device = 0;
  cudaGetDevice(&device);
  if (asked("FAULT_FULL_DEVICE") == device) *free = std::min(*free, *total / 8);
  return status;
}

cudaError_t cudaGetDeviceCount(int* devices) {
  if (asked("FAULT_DRIVER_VERSION")) return cudaErrorInsufficientDriver;
  return real(cudaGetDeviceCount, __func__)(devices);
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = static_cast<int>(asked("FAULT_DRIVER_VERSION").value_or(CUDART_VERSION));
  return cudaSuccess;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
