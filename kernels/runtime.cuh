#pragma once

// Checked CUDA calls, device memory and launches. All work goes to the default stream.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "netfray/error.hpp"
#include "netfray/graph.hpp"

namespace netfray::gpu {

/// Throws GpuFault.
void check(cudaError_t status, const char* file = __builtin_FILE(), int line = __builtin_LINE());

/// An allocation was refused, perhaps because another process took what was free a moment ago.
struct NoRoom : GpuFault {
  using GpuFault::GpuFault;
};

/// One thread's turn on a device, which makes it that thread's current one.
class Turn {
 public:
  explicit Turn(int device);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  std::scoped_lock<std::mutex> lock_;
  std::shared_ptr<const void> lease_;
};

int current_device();
int attribute(cudaDeviceAttr which);

/// Works out this process's share of the device, at the start of a turn.
void begin_planning(int device);

/// The bytes to plan for: what is free, within this process's share of the device.
Count usable_memory();

/// Lowers usable_memory() for the rest of the turn, to half of what was last refused.
void plan_for_less();

/// cudaMalloc and cudaFree behind a cache, since each takes longer than a small kernel.
/// A cached block is taken if it has at most `slack` bytes too many; by default, only a few.
/// Any thread may release, at any time.
void* allocate(Count bytes, std::optional<Count> slack = {});
struct Release {
  void operator()(void* memory) const noexcept;
};

/// Both queue the copy. The source of an upload may change at once; the target of a download is
/// filled by the next wait(), and must live until then.
void queue_upload(void* to, const void* from, Count bytes);
void queue_download(void* to, const void* from, Count bytes);

/// Waits for all that is queued.
void wait();

/// The same, unless no download is outstanding.
void wait_for_downloads();
void abandon_downloads() noexcept;

/// Every entry to the back end: body() has the device to itself. It is run again with less memory
/// to plan for if an allocation is refused, so it must be safe to repeat.
template <class Body>
auto on_device(int device, Body body) {
  constexpr int kMostAttempts = 6;
  const Turn turn(device);
  for (int attempt = 1;; ++attempt) {
    try {
      return body();
    } catch (const NoRoom&) {
      if (attempt == kMostAttempts) throw;
      abandon_downloads();
      plan_for_less();
    }
  }
}

/// Waits for one value.
template <class T>
T read(const T* on_device) {
  T value;
  queue_download(&value, on_device, sizeof value);
  wait();
  return value;
}

/// An array in device memory, which starts with arbitrary contents.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Count size) : data_(static_cast<T*>(allocate(size * sizeof(T)))), size_(size) {}
  explicit Buffer(std::span<const T> host) : Buffer(host.size()) { upload(host); }

  static Buffer zeros(Count size) {
    Buffer buffer(size);
    buffer.fill_bytes(0);
    return buffer;
  }

  T* data() const { return data_.get(); }
  Count size() const { return size_; }

  void shrink(Count size) { size_ = std::min(size_, size); }
  void fill_bytes(int byte) {
    if (size_ > 0) check(cudaMemsetAsync(data(), byte, size_ * sizeof(T)));
  }
  void upload(std::span<const T> host, Count first = 0) {
    queue_upload(data() + first, host.data(), host.size_bytes());
  }
  /// The next wait() fills `host`, so several downloads can share one.
  void download_later(std::span<T> host, Count first = 0) const {
    queue_download(host.data(), data() + first, host.size_bytes());
  }
  std::vector<T> to_host() const {
    std::vector<T> host(size_);
    download_later(host);
    wait_for_downloads();
    return host;
  }

 private:
  std::unique_ptr<T, Release> data_;
  Count size_ = 0;
};

/// Owns arrays that end together, and that only kernels need to see.
class Arena {
 public:
  /// With arbitrary contents. The slack is that of allocate().
  template <class T>
  T* array(Count size, std::optional<Count> slack = {}) {
    std::unique_ptr<void, Release> block(allocate(size * sizeof(T), slack));
    return static_cast<T*>(blocks_.emplace_back(std::move(block)).get());
  }
  template <class T>
  T* zeros(Count size) {
    T* const data = array<T>(size);
    if (size > 0) check(cudaMemsetAsync(data, 0, size * sizeof(T)));
    return data;
  }
  template <class Range, class T = Range::value_type>
  T* copy(const Range& host) {
    T* const data = array<T>(host.size());
    queue_upload(data, host.data(), host.size() * sizeof(T));
    return data;
  }

 private:
  std::vector<std::unique_ptr<void, Release>> blocks_;
};

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kAllLanes = 0xffffffff;
inline constexpr unsigned kBlock = 256;
inline constexpr unsigned kWarps = kBlock / kWarp;

constexpr Count divide_up(Count a, Count b) { return (a + b - 1) / b; }

struct Grid {
  dim3 blocks;
  unsigned threads = kBlock;
  std::size_t shared_bytes = 0;
};

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
  if (grid.blocks.x == 0 || grid.blocks.y == 0) return;
  kernel<<<grid.blocks, grid.threads, grid.shared_bytes>>>(arguments...);
  check(cudaGetLastError());
}

__device__ inline Count thread_index() { return Count{blockIdx.x} * blockDim.x + threadIdx.x; }

// A thread owns one index.
template <class Body>
__global__ void each_index(Count count, Body body) {
  if (const Count i = thread_index(); i < count) body(i);
}

/// Runs the __device__ lambda body(i) for each i below count.
template <class Body>
void for_each(Count count, Body body) {
  launch(each_index<Body>, {dim3(divide_up(count, kBlock))}, count, body);
}

/// CUDA's atomics name the 64-bit type differently.
__device__ inline Count atomic_add(Count* sum, Count term) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(sum), term);
}

__device__ inline void atomic_add(double* sum, double term) { atomicAdd(sum, term); }

/// The sum is right once all additions have ended, whatever their order.
__device__ inline void atomic_add(__uint128_t* sum, __uint128_t term) {
  auto* const words = reinterpret_cast<Count*>(sum);
  const auto low = static_cast<Count>(term);
  const Count carry = atomic_add(words, low) + low < low ? 1 : 0;
  if (const Count high = static_cast<Count>(term >> 64) + carry) atomic_add(words + 1, high);
}

}  // namespace netfray::gpu
