#pragma once

#include <list>
#include <mutex>
#include <vector>

#include "netfray/counts.hpp"

namespace netfray {

/// An array of sums to which threads add without contending: each has a copy of its own.
class ThreadSums {
 public:
  explicit ThreadSums(Count size) : size_(size) {}

  /// A new copy, all zeros.
  std::vector<Wide>& add() {
    std::vector<Wide> share(size_);
    const std::scoped_lock lock(mutex_);
    return shares_.emplace_back(std::move(share));
  }

  std::vector<Wide> total() const {
    std::vector<Wide> sums(size_);
    for (const std::vector<Wide>& share : shares_) {
      for (Count i = 0; i < size_; ++i) sums[i] += share[i];
    }
    return sums;
  }

 private:
  Count size_;
  std::mutex mutex_;
  std::list<std::vector<Wide>> shares_;
};

}  // namespace netfray
