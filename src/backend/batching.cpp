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
  void join(std::size_t members) {
    const std::scoped_lock lock(mutex_);
    working_ += static_cast<long>(members);
  }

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
  long working_ = 0;
  bool serving_ = false;
};

}  // namespace

class BatchMember {
 public:
  Rendezvous& rendezvous;
  Count crowd;  // the members there would be, were all split as this one was
  std::atomic<double> seconds_for_others = 0;
};

void run_as_batch(const Backend& backend, std::size_t count, const BackendTask& task) {
  backend.workers.throw_if_stopped();
  if (count == 0) return;
  if (count == 1) return task(0, backend);
  Rendezvous own;
  const Count crowd = count * (backend.member != nullptr ? backend.member->crowd : 1);
  Rendezvous& rendezvous = backend.member != nullptr ? backend.member->rendezvous : own;
  // The last to end keeps its place, which is the caller's.
  rendezvous.join(backend.member != nullptr ? count - 1 : count);
  std::atomic<std::size_t> left = count;
  const auto leave = [&](BatchMember* /*member*/) {
    if (--left > 0) rendezvous.leave();
  };
  backend.workers.for_each_at_once(count, [&](std::size_t i) {
    BatchMember member{rendezvous, crowd};
    const std::unique_ptr<BatchMember, decltype(leave)> place(&member, leave);
    backend.workers.throw_if_stopped();
    Backend joined = backend;
    joined.member = &member;
    task(i, joined);
  });
}

void side_by_side(const Backend& backend, std::size_t count, Count items, const BackendTask& task) {
  if (!backend.gpu)
    return backend.workers.for_each(count, [&](std::size_t i) { task(i, backend); });
  const Count sharing = backend.member != nullptr ? backend.member->crowd : 1;
  const Count room = std::min(kMostBatchMembers, kMostBatchItems / (items + 1));
  const Count at_once = std::max<Count>(room / sharing, 1);
  for (std::size_t first = 0; first < count; first += at_once) {
    run_as_batch(backend, std::min<Count>(at_once, count - first),
                 [&](std::size_t i, const Backend& joined) { task(first + i, joined); });
  }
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
