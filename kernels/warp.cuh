#pragma once

// Small device functions. Those that name a warp must be called by all its lanes.

#include <cstring>
#include <functional>

#include "kernels/runtime.cuh"

namespace netfray::gpu {

inline constexpr Node kNoNode = ~Node{0};

/// A binary search: how many indices below `size` there are for which holds(i). They come first.
template <class Index, class Holds>
__device__ Index count_leading(Index size, Holds holds) {
  Index low = 0;
  for (Index answers = size + 1; answers > 1; answers -= answers / 2)
    if (holds(low + answers / 2 - 1)) low += answers / 2;
  return low;
}

/// The last index below `size` whose key is at most `value`. Keys ascend, and the first qualifies.
template <class Key>
__device__ Node last_at_most(Node size, Count value, Key key) {
  return count_leading(size - 1, [&](Node i) { return key(i + 1) <= value; });
}

__device__ inline unsigned warp_index() { return threadIdx.x / kWarp; }
__device__ inline unsigned lane_index() { return threadIdx.x % kWarp; }
__device__ inline unsigned bits_below(unsigned bit) { return (1U << bit) - 1; }
__device__ inline unsigned lowest_bit(unsigned word) { return __ffs(static_cast<int>(word)) - 1; }

/// Combines, by halves, the lanes of each run of `kWidth` that are a multiple of `kStride` apart.
/// All of them get the result.
template <unsigned kWidth = kWarp, unsigned kStride = 1, class T, class Combine>
__device__ T warp_reduce(T value, Combine combine) {
#pragma unroll
  for (unsigned half = kWidth / 2; half >= kStride; half /= 2) {
    unsigned words[sizeof(T) / 4];
    memcpy(words, &value, sizeof value);
    for (unsigned& word : words) word = __shfl_xor_sync(kAllLanes, word, half);
    T other;
    memcpy(&other, words, sizeof other);
    value = combine(value, other);
  }
  return value;
}

/// Adds the terms of a warp to one sum, which is not touched if they are all 0.
template <class T>
__device__ void warp_add(T* sum, T term) {
  if (__any_sync(kAllLanes, term != 0) == 0) return;
  term = warp_reduce(term, std::plus<T>());
  if (lane_index() == 0) atomic_add(sum, term);
}

/// The same where each lane has its own sum, though usually the same one.
__device__ inline void warp_add_each(Count* sums, Node index, Count term) {
  const unsigned adding = __ballot_sync(kAllLanes, term != 0);
  if (adding == 0) return;
  const Node usual = __shfl_sync(kAllLanes, index, static_cast<int>(lowest_bit(adding)));
  warp_add(sums + usual, index == usual ? term : 0);
  if (index != usual && term != 0) atomic_add(sums + index, term);
}

/// Like for_each, in whole warps: body(i) also runs for a few i past the count.
template <class Body>
void for_each_in_warps(Count count, Body body) {
  for_each(divide_up(count, kWarp) * kWarp, body);
}

}  // namespace netfray::gpu
