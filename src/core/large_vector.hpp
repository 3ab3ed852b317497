#pragma once

#include <cstdint>
#include <vector>

#include "core/machine.hpp"
#include "netfray/workers.hpp"

namespace netfray {

/// std::vector<T>(size), with its pages fetched by all threads. On one thread, the page faults of
/// a hundred million nodes would outlast everything else.
template <class T>
std::vector<T> large_vector(std::size_t size, const Workers& workers) {
  constexpr std::size_t kPage = 1 << 12;
  constexpr std::size_t kHugePage = 1 << 21;
  std::vector<T> items;
  items.reserve(size);
  if (const std::size_t bytes = size * sizeof(T); bytes > 4 * kHugePage) {
    auto* const memory = reinterpret_cast<char*>(items.data());
    const std::size_t skip = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
    prefer_large_pages(memory + skip, bytes - skip);
    workers.for_ranges(bytes, 4 * kHugePage, [&](std::size_t begin, std::size_t end) {
      for (std::size_t at = begin; at < end; at += kPage) memory[at] = 0;
    });
  }
  items.resize(size);
  return items;
}

}  // namespace netfray
