#pragma once

#include "kernels/runtime.cuh"

namespace netfray::gpu {

/// The arrays part(item) of all items, one after another in one buffer.
template <class T>
struct Joined {
  template <class Item, class Part>
  Joined(std::span<const Item> items, Part part) {
    for (const Item& item : items) starts.push_back(starts.back() + part(item).size());
    all = Buffer<T>(starts.back());
    for (std::size_t i = 0; i < items.size(); ++i) all.upload(part(items[i]), starts[i]);
  }

  T* of(std::size_t item) const { return all.data() + starts[item]; }

  std::vector<Count> starts{0};
  Buffer<T> all;
};

}  // namespace netfray::gpu
