#pragma once

// Sorts and scans from CUB and Thrust. They take long to compile, so each is instantiated once,
// here. Sizes may pass 2^32.

#include <bit>

#include "kernels/runtime.cuh"

namespace netfray::gpu {

/// 0, 1, 2 and so on.
Buffer<Node> indices(Count size);

/// A stable sort by the keys' lowest `bits`, which needs as much memory again. The values may be
/// empty.
void sort(Buffer<Count>& keys, Buffer<Node>& values, int bits = 64);

/// A stable sort by the __device__ lambda key_of(item), which is at most `bound`.
template <class Key>
void sort_by(Buffer<Node>& items, Key key_of, Count bound) {
  Buffer<Count> keys(items.size());
  for_each(items.size(), [=, key = keys.data(), item = items.data()] __device__(Count i) {
    key[i] = key_of(item[i]);
  });
  sort(keys, items, static_cast<int>(std::bit_width(bound)));
}

/// Replaces each value by the sum of those before it.
void exclusive_scan(Buffer<Count>& values);

}  // namespace netfray::gpu
