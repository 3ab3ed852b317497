#include "netfray/workers.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "core/machine.hpp"
#include "netfray/error.hpp"

namespace netfray {

unsigned available_threads() {
  static const unsigned quota = cpu_quota();
  return std::clamp(allowed_cores(), 1U, quota);
}

struct Workers::Budget {
  unsigned threads = 1;
  std::atomic<int> idle = 0;
  std::atomic<bool> stopped = false;
  std::mutex mutex;
  std::condition_variable freed;

  bool take_thread() {
    int seen = idle.load(std::memory_order_relaxed);
    while (seen > 0 && !idle.compare_exchange_weak(seen, seen - 1)) {
    }
    return seen > 0;
  }
  void wait_for_thread() {
    std::unique_lock lock(mutex);
    freed.wait(lock, [&] { return take_thread(); });
  }
  void return_thread() {
    const std::scoped_lock lock(mutex);
    ++idle;
    freed.notify_one();
  }
};

class Workers::Loop {
 public:
  Loop(Budget& budget, std::size_t count, const std::function<Task()>& make_task)
      : budget_(budget), count_(count), make_task_(make_task) {}

  void run() {
    std::vector<std::jthread> recruits;
    work(recruits);
    if (!recruits.empty()) {
      budget_.return_thread();  // while this thread waits, another loop may use its core
      recruits.clear();
      --budget_.idle;
    }
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void work(std::vector<std::jthread>& recruits) {
    try {
      Task task;
      for (std::size_t i = next_++; i < count_; i = next_++) {
        if (budget_.stopped) throw Interrupted();
        recruit(recruits);
        if (!task) task = make_task_();
        task(i);
      }
    } catch (...) {
      next_ = count_;
      const std::scoped_lock lock(error_mutex_);
      if (!error_) error_ = std::current_exception();
    }
  }

  // Recruits recruit in turn, so starting many threads takes logarithmic time.
  void recruit(std::vector<std::jthread>& recruits) {
    for (int i = 0; i < 2 && next_ + i < count_ && budget_.take_thread(); ++i) {
      recruits.emplace_back([this] {
        std::vector<std::jthread> own;
        work(own);
        budget_.return_thread();
      });
    }
  }

  Budget& budget_;
  std::size_t count_;
  const std::function<Task()>& make_task_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex error_mutex_;
  std::exception_ptr error_;
};

Workers::Workers(unsigned threads) : budget_(std::make_shared<Budget>()) {
  budget_->threads = std::max(threads, 1U);
  budget_->idle = static_cast<int>(budget_->threads) - 1;
}

unsigned Workers::threads() const { return budget_->threads; }

void Workers::for_each(std::size_t count, const Task& task) const {
  for_each_with(count, [&]() -> Task { return std::cref(task); });
}

void Workers::for_each_with(std::size_t count, const std::function<Task()>& make_task) const {
  Loop(*budget_, count, make_task).run();
}

void Workers::for_ranges(std::size_t count, std::size_t grain,
                         const std::function<void(std::size_t, std::size_t)>& task) const {
  for_each((count + grain - 1) / grain,
           [&](std::size_t i) { task(i * grain, std::min(count, (i + 1) * grain)); });
}

void Workers::for_each_at_once(std::size_t count, const Task& task) const {
  std::vector<std::future<void>> tasks;
  std::exception_ptr refused;
  while_idle([&] {
    try {
      for (std::size_t i = 0; i < count; ++i) {
        tasks.push_back(std::async(std::launch::async, [&, i] {
          budget_->wait_for_thread();
          const std::unique_ptr<Budget, void (*)(Budget*)> place(
              budget_.get(), [](Budget* budget) { budget->return_thread(); });
          task(i);
        }));
      }
    } catch (...) {
      refused = std::current_exception();
    }
    for (const std::future<void>& each : tasks) each.wait();
  });
  for (std::future<void>& each : tasks) each.get();
  if (refused) std::rethrow_exception(refused);
}

void Workers::while_idle(const std::function<void()>& wait) const {
  budget_->return_thread();
  wait();
  budget_->wait_for_thread();
}

void Workers::stop() const { budget_->stopped = true; }

void Workers::throw_if_stopped() const {
  if (budget_->stopped) throw Interrupted();
}

}  // namespace netfray
