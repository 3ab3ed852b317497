#pragma once

#include <algorithm>

#include "core/packing.hpp"
#include "netfray/backend.hpp"

namespace netfray {

/// Long work on many sources, or on batches of them. A journal is a fixed series of entries, so
/// none of these may depend on the threads.
struct Rounds {
  Count count;
  double seconds;  ///< for all, on one thread
  Count least;     ///< rounds begin at its multiples

  static constexpr Count kSourcesOnCpu = 2048;

  /// The sources that keep a back end busy.
  static Count filling(const Backend& backend, Work work) {
    return kSourcesOnCpu * (backend.gpu_for(work) ? 16 : 1);
  }

  /// Calls take(make(begin, end)) for ranges that cover the count. A round is some seconds' work,
  /// and an entry of the journal.
  template <class Make, class Take>
  void run(const Journal& journal, const Make& make, const Take& take) const {
    // An entry may be as large as the whole result, so there are not many.
    const auto rounds = static_cast<Count>(std::clamp(seconds / 4, 1.0, 256.0));
    const Count size = (count / rounds / least + 1) * least;
    for (Count begin = 0; begin < count; begin += size) {
      const Count end = std::min(count, begin + size);
      take(journaled(journal, [&] { return make(begin, end); }));
      journal.progress(static_cast<double>(end) / static_cast<double>(count));
    }
  }
};

/// For one of several parts of the work, which takes its progress from `begin` to `end`.
inline Journal part_of(const Journal& journal, double begin, double end) {
  return {[&journal, begin, end](double done) {
            journal.progress(std::min(begin + done * (end - begin), 1.0));
          },
          std::cref(journal.entry)};
}

}  // namespace netfray
