#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "core/machine.hpp"
#include "experiment/schedule.hpp"

namespace netfray {

/// Tells the user how far a run is, and warns once if it will take long. Threads may share it.
class Progress {
 public:
  Progress(const Plan& plan, const RunOptions& options) : plan_(plan), options_(options) {}

  /// Of the whole team's units.
  void estimate(std::span<const std::size_t> pending, const Resources& resources) {
    double seconds = 0;
    std::map<std::string, double> by_advice{{"", 0}};
    for (const std::size_t u : pending) {
      const Cost& cost = plan_.units[u].task->cost;
      seconds += cost.seconds / resources.speed(cost);
      by_advice[cost.advice] += cost.seconds;
    }
    for (const auto& round : in_rounds(plan_, pending)) {
      for (const Draw& draw : by_draw(plan_, round)) {
        const ModelPlan model = plan_.sources[plan_.units[draw[0]].source].draw_plan({});
        Cost cost{model.cpu_seconds};
        cost.by_work[Work::sampling] = model.sampling_seconds;
        seconds += cost.seconds / resources.speed(cost);
      }
    }
    advice_ =
        std::ranges::max_element(by_advice, {}, &decltype(by_advice)::value_type::second)->first;
    if (advice_.empty()) advice_ = "fewer realizations or smaller networks would shorten it";
    warn_if_long(seconds / options_.team.size);
  }

  /// Call for each of this rank's units, before any starts.
  void expect(std::size_t u) { total_ += weight(u); }

  void credit(std::size_t u, double fraction) {
    const std::scoped_lock lock(mutex_);
    if (fraction <= credited_[u]) return;
    done_ += (fraction - std::exchange(credited_[u], fraction)) * weight(u);
    options_.progress(std::min(done_ / total_, 1.0));
    // The estimate knew only sizes, and a network of long paths is slower than they suggest.
    const double spent = running_.seconds();
    if (spent > kSecondsToJudgePace) warn_if_long(spent * (total_ / done_ - 1));
  }

  /// Unless it has been told before.
  void tell(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (told_.insert(message).second) options_.notify(message);
  }

 private:
  static constexpr double kLongSeconds = 60;
  static constexpr double kSecondsToJudgePace = 5;

  double weight(std::size_t u) const { return plan_.units[u].task->cost.seconds + 1e-4; }

  void warn_if_long(double seconds) {
    if (seconds < kLongSeconds || std::exchange(warned_, true)) return;
    options_.notify(
        fmt::format("this will take long, very roughly {}; {}", duration_text(seconds), advice_));
  }

  const Plan& plan_;
  const RunOptions& options_;
  std::mutex mutex_;
  std::set<std::string> told_;
  std::vector<double> credited_ = std::vector<double>(plan_.units.size());
  double done_ = 0;
  double total_ = 0;
  Stopwatch running_;
  std::string advice_;
  bool warned_ = false;
};

}  // namespace netfray
