#pragma once

// A subset of indices that knows each member's rank, in three bits an index.

#include "kernels/primitives.cuh"
#include "kernels/warp.cuh"

namespace netfray::gpu {

/// What a kernel sees of a Selection.
struct Ranks {
  const unsigned* bits;
  const Count* before;

  __device__ bool has(Count i) const { return (bits[i / kWarp] >> i % kWarp & 1) != 0; }
  /// The members below i, which may be one past the last index.
  __device__ Count rank(Count i) const {
    return before[i / kWarp] + __popc(bits[i / kWarp] & bits_below(i % kWarp));
  }
};

struct Selection {
  Buffer<unsigned> bits;
  Buffer<Count> before;

  Ranks ranks() const { return {bits.data(), before.data()}; }
  Count read_size() const { return read(before.data() + before.size() - 1); }
  void read_size_later(Count& size) const { before.download_later({&size, 1}, before.size() - 1); }
};

/// The indices below `count` for which the __device__ lambda keep(i) holds.
template <class Keep>
Selection select(Count count, Keep keep) {
  const Count words = count / kWarp + 2;  // the last is empty, so the scan leaves the total there
  Selection chosen{Buffer<unsigned>(words), Buffer<Count>(words)};
  for_each(words * kWarp,
           [=, bits = chosen.bits.data(), before = chosen.before.data()] __device__(Count i) {
             const unsigned word = __ballot_sync(kAllLanes, i < count && keep(i));
             if (lane_index() != 0) return;
             bits[i / kWarp] = word;
             before[i / kWarp] = __popc(word);
           });
  exclusive_scan(chosen.before);
  return chosen;
}

/// The __device__ lambda item(i) of the first `size` members, if there are as many.
template <class T, class Item>
Buffer<T> gather(const Selection& chosen, Count size, Item item) {
  auto items = Buffer<T>::zeros(size);
  for_each((chosen.bits.size() - 1) * kWarp,
           [=, ranks = chosen.ranks(), to = items.data()] __device__(Count i) {
             if (ranks.has(i) && ranks.rank(i) < size) to[ranks.rank(i)] = item(i);
           });
  return items;
}

/// The same for all members, on the host. It waits once, or twice if there are more than `likely`.
template <class T, class Item>
std::vector<T> gather_to_host(const Selection& chosen, Count likely, Item item) {
  std::vector<T> items(likely);
  Count size = 0;
  chosen.read_size_later(size);
  gather<T>(chosen, likely, item).download_later(items);
  wait();
  if (size > likely) return gather<T>(chosen, size, item).to_host();
  items.resize(size);
  return items;
}

}  // namespace netfray::gpu
