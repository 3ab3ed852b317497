// Copies pass through page-locked memory, from which CUDA queues them without making the host wait.

#include <array>
#include <cstring>

#include "kernels/gpu.hpp"
#include "kernels/runtime.cuh"

namespace netfray::gpu {
namespace {

constexpr Count kStagingBytes = Count{1} << 24;
constexpr Count kStagingAlignment = 16;

// Used only in a turn.
struct Staging {
  struct Download {
    void* to;
    const void* staged;
    Count bytes;
  };
  std::byte* memory = nullptr;
  Count used = 0;
  std::vector<Download> downloads;

  bool timed = false;
  std::vector<cudaEvent_t> marks;  // before and after each copy
  double seconds = 0;

  void* take(Count bytes) {
    if (memory == nullptr) check(cudaMallocHost(&memory, kStagingBytes));
    if (used + bytes > kStagingBytes) wait();
    return memory +
           std::exchange(used, used + divide_up(bytes, kStagingAlignment) * kStagingAlignment);
  }

  void mark() {
    if (!timed) return;
    check(cudaEventCreate(&marks.emplace_back()));
    check(cudaEventRecord(marks.back()));
  }

  void copy(void* to, const void* from, Count bytes, cudaMemcpyKind direction) {
    mark();
    check(cudaMemcpyAsync(to, from, bytes, direction));
    mark();
  }

  void add_up_marks() {
    const std::vector<cudaEvent_t> passed = std::exchange(marks, {});
    for (std::size_t i = 1; i < passed.size(); i += 2) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, passed[i - 1], passed[i]));
      seconds += milliseconds / 1e3;
    }
    for (cudaEvent_t event : passed) check(cudaEventDestroy(event));
  }
};

Staging& staging() {
  static std::array<Staging, kMaxDevices> all;
  return all.at(current_device());
}

// So long a copy is worth its own wait, and the driver stages it in pieces.
bool copy_if_large(void* to, const void* from, Count bytes, cudaMemcpyKind direction) {
  if (bytes <= kStagingBytes / 2) return false;
  staging().copy(to, from, bytes, direction);
  wait();
  return true;
}

}  // namespace

void queue_upload(void* to, const void* from, Count bytes) {
  if (bytes == 0 || copy_if_large(to, from, bytes, cudaMemcpyHostToDevice)) return;
  const void* const staged = std::memcpy(staging().take(bytes), from, bytes);
  staging().copy(to, staged, bytes, cudaMemcpyHostToDevice);
}

void queue_download(void* to, const void* from, Count bytes) {
  if (bytes == 0 || copy_if_large(to, from, bytes, cudaMemcpyDeviceToHost)) return;
  void* const staged = staging().take(bytes);
  staging().copy(staged, from, bytes, cudaMemcpyDeviceToHost);
  staging().downloads.push_back({to, staged, bytes});
}

void wait() {
  check(cudaStreamSynchronize(nullptr));
  Staging& own = staging();
  for (const auto [to, staged, bytes] : std::exchange(own.downloads, {}))
    std::memcpy(to, staged, bytes);
  own.used = 0;
  own.add_up_marks();
}

void wait_for_downloads() {
  if (!staging().downloads.empty()) wait();
}

void abandon_downloads() noexcept { staging().downloads.clear(); }

double transfer_seconds(int device) {
  const Turn turn(device);
  wait();
  staging().timed = true;
  return staging().seconds;
}

}  // namespace netfray::gpu
