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
  void deallocate(char* memory, std::size_t /*bytes*/) { Release()(memory); }
};

}  // namespace

Buffer<Node> indices(Count size) {
  Buffer<Node> all(size);
  for_each(size, [index = all.data()] __device__(Count i) { index[i] = i; });
  return all;
}

void sort(Buffer<Count>& keys, Buffer<Node>& values, int bits) {
  using cub::DeviceRadixSort;
  if (keys.size() < 2 || bits == 0) return;
  Buffer<Count> spare_keys(keys.size());
  Buffer<Node> spare_values(values.size());
  cub::DoubleBuffer<Count> key(keys.data(), spare_keys.data());
  cub::DoubleBuffer<Node> value(values.data(), spare_values.data());
  std::size_t bytes = 0;
  const auto run = [&](void* scratch) {
    check(values.size() == 0
              ? DeviceRadixSort::SortKeys(scratch, bytes, key, keys.size(), 0, bits)
              : DeviceRadixSort::SortPairs(scratch, bytes, key, value, keys.size(), 0, bits));
  };
  run(nullptr);  // only says how much scratch it needs
  run(Buffer<char>(std::max<std::size_t>(bytes, 1)).data());
  if (key.Current() != keys.data()) std::swap(keys, spare_keys);
  if (value.Current() != values.data()) std::swap(values, spare_values);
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
