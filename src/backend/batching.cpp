#include "backend/batching.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

#include "core/machine.hpp"

namespace netfray {
namespace {

// A member that works for long on the host must not keep the others from finishing and saving.
constexpr std::chrono::seconds kPatience(2);

void serve_together(std::span<BatchedCall* const> calls) {
  double total = 0;
  for (const BatchedCall* call : calls) total += call->size;
  const Stopwatch serving;
  try {
    calls.front()->serve(calls);
  } catch (...) {
    for (BatchedCall* call : calls) call->error = std::current_exception();
  }
  const double per_size = total > 0 ? serving.seconds() / total : 0;
  for (BatchedCall* call : calls) call->own_seconds = per_size * call->size;
}

class Rendezvous {
 public:
  explicit Rendezvous(std::size_t members) : working_(static_cast<long>(members)) {}

  // The last to arrive serves everyone.
  void wait(BatchedCall& call) {
    std::unique_lock lock(mutex_);
    waiting_.push_back(&call);
    --working_;
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (!call.served) {
      if (serving_) {
        changed_.wait(lock);
      } else if (working_ > 0 && std::chrono::steady_clock::now() < deadline) {
        changed_.wait_until(lock, deadline);
      } else {
        serve_all(lock);
      }
    }
  }

  void leave() {
    const std::scoped_lock lock(mutex_);
    if (--working_ <= 0) changed_.notify_all();
  }

 private:
  void serve_all(std::unique_lock<std::mutex>& lock) {
    const std::vector<BatchedCall*> calls = std::exchange(waiting_, {});
    serving_ = true;
    lock.unlock();
    std::map<decltype(BatchedCall::kind), std::vector<BatchedCall*>> by_kind;
    for (BatchedCall* call : calls) by_kind[call->kind].push_back(call);
    for (const auto& [kind, alike] : by_kind) serve_together(alike);
    lock.lock();
    for (BatchedCall* call : calls) call->served = true;
    working_ += static_cast<long>(calls.size());
    serving_ = false;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<BatchedCall*> waiting_;
  long working_;
  bool serving_ = false;
};

}  // namespace

class BatchMember {
 public:
  explicit BatchMember(Rendezvous& batch) : rendezvous(batch) {}
  BatchMember(const BatchMember&) = delete;
  BatchMember& operator=(const BatchMember&) = delete;
  ~BatchMember() { rendezvous.leave(); }

  Rendezvous& rendezvous;
  std::atomic<double> seconds_for_others = 0;
};

void run_as_batch(const Backend& backend, std::size_t count,
                  const std::function<void(std::size_t, const Backend&)>& task) {
  backend.workers.throw_if_stopped();
  if (count == 1) return task(0, backend);
  Rendezvous rendezvous(count);
  backend.workers.for_each_at_once(count, [&](std::size_t i) {
    BatchMember member(rendezvous);
    backend.workers.throw_if_stopped();
    Backend own = backend;
    own.member = &member;
    task(i, own);
  });
}

double seconds_for_others(const Backend& backend) {
  return backend.member != nullptr ? backend.member->seconds_for_others.load() : 0;
}

void wait_until_served(const Backend& backend, BatchedCall& call) {
  if (backend.member == nullptr) return call.serve(std::array{&call});
  const Stopwatch waiting;
  backend.workers.while_idle([&] { backend.member->rendezvous.wait(call); });
  backend.member->seconds_for_others += waiting.seconds() - call.own_seconds;
  if (call.error) std::rethrow_exception(call.error);
}

}  // namespace netfray
