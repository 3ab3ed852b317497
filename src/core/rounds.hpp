#pragma once

#include <algorithm>
#include <type_traits>

#include "core/packing.hpp"
#include "netfray/backend.hpp"

namespace netfray {

/// Long work on many sources, or on batches of them.
struct Rounds {
  Count count;
  double seconds;  ///< for all, on one thread
  Count least;     ///< rounds begin at its multiples

  static constexpr Count kSourcesPerThread = 256;

  /// The sources that keep a back end busy.
  static Count filling(const Backend& backend, Work work) {
    return kSourcesPerThread * (backend.gpu_for(work) ? 128 : backend.workers.threads());
  }

  /// Calls take(make(begin, end)) for ranges that cover the count. A round is some seconds' work,
  /// and an entry of the journal. An entry says where it ends, so another back end can carry on
  /// from it.
  template <class Make, class Take>
  void run(const Journal& journal, const Make& make, const Take& take) const {
    // An entry may be as large as the whole result, so there are not many.
    const auto rounds = static_cast<Count>(std::clamp(seconds / 4, 1.0, 256.0));
    const Count size = (count / rounds / least + 1) * least;
    for (Count begin = 0; begin < count;) {
      const auto next = [&] {
        const Count end = std::min(count, begin + size);
        return Done<std::invoke_result_t<Make, Count, Count>>{end, make(begin, end)};
      };
      auto [end, result] = journaled(journal, next);
      take(std::move(result));
      journal.progress(static_cast<double>(begin = end) / static_cast<double>(count));
    }
  }

  template <class Result>
  struct Done {
    Count end;
    Result result;
  };
};

template <class Result, class Visit>
void visit_fields(Rounds::Done<Result>& done, Visit& visit) {
  visit(done.end, done.result);
}

/// For one of several parts of the work, which takes its progress from `begin` to `end`.
inline Journal part_of(const Journal& journal, double begin, double end) {
  return {[&journal, begin, end](double done) {
            journal.progress(std::min(begin + done * (end - begin), 1.0));
          },
          std::cref(journal.entry)};
}

}  // namespace netfray
