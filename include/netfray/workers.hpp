#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace netfray {

std::string processor_name();

/// The cores that this process may use.
unsigned available_threads();

/// A budget of threads for parallel loops; copies share it. Loops may nest: an inner loop takes up
/// whatever the outer one leaves idle. Threads live for one loop, so the process may fork between
/// calls.
class Workers {
 public:
  using Task = std::function<void(std::size_t)>;

  explicit Workers(unsigned threads = available_threads());

  unsigned threads() const;

  /// Calls task(i) for each i below count, starting them in order. The first exception ends the
  /// loop and is thrown again here.
  void for_each(std::size_t count, const Task& task) const;

  /// The same, where each thread that joins in first makes its own task, and so its own scratch.
  void for_each_with(std::size_t count, const std::function<Task()>& make_task) const;

  /// Calls task(begin, end) on consecutive ranges of `grain` items that cover `count`.
  void for_ranges(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& task) const;

  /// Gives each task a thread of its own, so that tasks may wait for one another, in while_idle().
  /// No more than threads() work at a time. The first exception is thrown when all have ended.
  void for_each_at_once(std::size_t count, const Task& task) const;

  /// Lends this thread's place in the budget to others while it calls wait(), which must not throw.
  void while_idle(const std::function<void()>& wait) const;

  /// Makes every loop throw Interrupted before its next task. Safe in a signal handler.
  void stop() const;

  /// For long serial loops.
  void throw_if_stopped() const;

 private:
  struct Budget;
  class Loop;
  std::shared_ptr<Budget> budget_;
};

}  // namespace netfray
