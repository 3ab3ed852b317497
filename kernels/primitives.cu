#include <cub/device/device_radix_sort.cuh>
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include "kernels/primitives.cuh"

namespace netfray::gpu {
namespace {

struct CachedAllocator {
  using value_type = char;
  char* allocate(std::ptrdiff_t bytes) { return static_cast<char*>(gpu::allocate(bytes)); }
  void deallocate(char* memory, std::size_t /*bytes*/) { release(memory); }
};

// CUB is called twice: to say how much scratch it needs, then to work.
template <class Call>
void with_scratch(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const Buffer<char> scratch(std::max<std::size_t>(bytes, 1));
  check(call(scratch.data(), bytes));
}

// The two buffers that a radix sort alternates between.
template <class T>
struct Alternating {
  explicit Alternating(Buffer<T>& buffer)
      : items(buffer), spare(buffer.size()), both(buffer.data(), spare.data()) {}
  void keep_result() {
    if (both.Current() != items.data()) items.swap(spare);
  }
  Buffer<T>& items;
  Buffer<T> spare;
  cub::DoubleBuffer<T> both;
};

}  // namespace

void sort(Buffer<Count>& keys, int bits) {
  if (keys.size() < 2 || bits == 0) return;
  Alternating<Count> sorted(keys);
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, sorted.both, keys.size(), 0, bits);
  });
  sorted.keep_result();
}

void sort(Buffer<Count>& keys, Buffer<Node>& values, int bits) {
  if (keys.size() < 2 || bits == 0) return;
  Alternating<Count> sorted(keys);
  Alternating<Node> carried(values);
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, sorted.both, carried.both, keys.size(),
                                           0, bits);
  });
  sorted.keep_result();
  carried.keep_result();
}

void exclusive_scan(Buffer<Count>& values) {
  CachedAllocator allocator;
  try {
    thrust::exclusive_scan(thrust::cuda::par_nosync(allocator), values.data(),
                           values.data() + values.size(), values.data());
  } catch (const thrust::system_error& error) {
    check(static_cast<cudaError_t>(error.code().value()));
  }
}

}  // namespace netfray::gpu
