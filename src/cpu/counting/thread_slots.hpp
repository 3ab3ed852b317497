#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <utility>

#include "cpu/cpu.hpp"
#include "cpu/vectors.hpp"

namespace netfray::cpu::counting {

/// For pass i of a serial loop over a graph.
inline void poll_stop(const Workers& workers, Count i) {
  if (i % 16384 == 16383) workers.throw_if_stopped();
}

/// What all the tasks of one call share: threads, memory and the measure of progress.
class ThreadSlots {
 public:
  /// At most `slots` threads are to hold memory in proportion to a graph.
  ThreadSlots(const Workers& threads, const Scale& sizes, unsigned slots,
              std::function<void(double)> report)
      : workers(threads),
        scale(sizes),
        slots_(slots),
        free_slots_(static_cast<int>(slots) - 1),
        report_(std::move(report)) {}

  /// Workers::for_each_with, for tasks that each need such memory. One thread works in its caller's
  /// slot and others join only if they find a free one, so the rest stay free for inner loops.
  void for_each_in_slot(std::size_t count, const std::function<Workers::Task()>& make_task) const {
    if (slots_ >= workers.threads()) return workers.for_each_with(count, make_task);
    std::atomic<std::size_t> next = 0;
    workers.for_each(std::min<std::size_t>(count, slots_), [&](std::size_t lane) {
      if (lane == 0 || free_slots_-- > 0) {
        const Workers::Task task = make_task();
        for (std::size_t i = next++; i < count; i = next++) {
          workers.throw_if_stopped();
          task(i);
        }
      }
      if (lane != 0) ++free_slots_;
    });
  }

  /// Notes that a further fraction of the call is done, and reports each thousandth.
  void add_progress(double fraction) const {
    if (!report_ || fraction == 0) return;
    const double before = done_.fetch_add(fraction);
    const double after = std::min(1.0, before + fraction);
    if (static_cast<int>(1000 * after) > static_cast<int>(1000 * before)) report_(after);
  }

  const Workers& workers;
  const Scale scale;
  const Vectors vectors = usable_vectors();

 private:
  unsigned slots_;
  mutable std::atomic<int> free_slots_;
  mutable std::atomic<double> done_ = 0;
  std::function<void(double)> report_;
};

}  // namespace netfray::cpu::counting
