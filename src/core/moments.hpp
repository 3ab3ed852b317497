#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

namespace netfray {

/// Welford's recurrence, in which the mean of equal values is exactly that value.
struct Moments {
  std::size_t count = 0;
  double mean = 0;
  double squares = 0;

  void add(std::optional<double> value) {
    if (!value) return;
    const double before = *value - mean;
    mean += before / static_cast<double>(++count);
    squares += before * (*value - mean);
  }

  void add(const Moments& more) {
    if (more.count == 0) return;
    if (more.count == 1) {
      add(more.mean);
      return;
    }
    const double gap = more.mean - mean;
    const double share = static_cast<double>(more.count) / static_cast<double>(count + more.count);
    squares += more.squares + gap * gap * share * static_cast<double>(count);
    mean += gap * share;
    count += more.count;
  }

  double sd() const { return count < 2 ? 0 : std::sqrt(squares / static_cast<double>(count - 1)); }
};

}  // namespace netfray
