#include "backend/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "netfray/error.hpp"

namespace netfray {
namespace {

// On the CPU, in seconds. A shorter job does not stop to take timings.
constexpr double kWorthTiming = 0.5;
// A longer one times a GPU again before it does without: the card may have been busy then.
constexpr double kWorthTimingAgain = 60;

constexpr const char* kTooShort = "the job is too short to repay a GPU's start-up";

double seconds_on_cpu(const Workers& workers, const GpuDemand& demand) {
  return demand.seconds.sum() / workers.threads();
}

// Rounded down to powers of two, so that timings taken again usually cut saved work alike.
ByWork speedups(const Timings& timings, unsigned threads) {
  ByWork speedup;
  for (const auto& [work, name] : kWorkNames) {
    const double exact = timings.gpu_rate[work] / (timings.thread_rate[work] * threads);
    speedup[work] = std::ldexp(1.0, std::ilogb(exact));
  }
  return speedup;
}

double seconds_saved(const Timings& timings, const Workers& workers, const GpuDemand& demand) {
  const ByWork speedup = speedups(timings, workers.threads());
  double saved = 0;
  for (const auto& [work, name] : kWorkNames) {
    if (speedup[work] < 1) continue;
    saved += demand.seconds[work] / (timings.thread_rate[work] * workers.threads()) -
             demand.seconds[work] / timings.gpu_rate[work];
  }
  return saved;
}

bool repays_start(const Timings& timings, const Workers& workers, const GpuDemand& demand) {
  return seconds_saved(timings, workers, demand) > timings.start_seconds;
}

// Ranks take the cards in turn. Any other process starts with those that netfray uses least.
std::vector<Gpu> by_preference(std::vector<Gpu> gpus, const Team& team) {
  std::ranges::rotate(gpus, gpus.begin() + team.local_rank % std::ssize(gpus));
  if (team.local_size > 1) return gpus;
  std::map<int, unsigned> users;
  for (const Gpu& gpu : gpus) users[gpu.number] = other_gpu_users(gpu.number);
  std::ranges::stable_sort(gpus, {}, [&](const Gpu& gpu) { return users[gpu.number]; });
  return gpus;
}

GpuChoice try_gpu(const Gpu& gpu, const Workers& workers, const GpuDemand& demand) {
  const auto refuse = [&](std::string why) { return GpuChoice{{workers}, gpu, 0, std::move(why)}; };
  const auto too_slow = [&] {
    return refuse(fmt::format("GPU {} would be slower, by this machine's timings", gpu.number));
  };
  const double seconds = seconds_on_cpu(workers, demand);
  std::optional<Timings> timings = stored_timings(gpu);
  if (!demand.required && !(timings && repays_start(*timings, workers, demand))) {
    if (seconds < kWorthTiming) return refuse(kTooShort);
    if (timings && seconds < kWorthTimingAgain) return too_slow();
    timings.reset();
  }

  GpuChoice choice{{.workers = workers, .gpu = gpu.number, .lease = lease_gpu(gpu.number)}, gpu};
  if (const std::string fault = start_gpu(gpu.number); !fault.empty())
    return refuse(fmt::format("GPU {} does not start: {}", gpu.number, fault));
  try {
    choice.free_bytes = free_gpu_memory(gpu.number);
    if (std::string why = demand.misfit(choice.backend, choice.free_bytes); !why.empty())
      return refuse(std::move(why));
    if (!timings && seconds >= kWorthTiming) timings = take_timings(gpu, workers);
  } catch (const GpuFault& fault) {
    distrust_gpu(gpu.number);
    return refuse(fmt::format("GPU {} failed: {}", gpu.number, fault.what()));
  }
  if (!timings) return choice;
  if (!demand.required && seconds_saved(*timings, workers, demand) <= 0) return too_slow();
  choice.backend.speedup = speedups(*timings, workers.threads());
  for (double& speedup : choice.backend.speedup.values)
    speedup = std::max(speedup, demand.required ? 1.0 : 0.0);
  return choice;
}

}  // namespace

// Only a card that has been started tells its free memory, so the search ends at the first that is
// at least half empty.
GpuChoice choose_gpu(const Workers& workers, const GpuDemand& demand, const Team& team) {
  if (!demand.required && seconds_on_cpu(workers, demand) < kWorthTiming &&
      std::ranges::none_of(stored_timings(), [&](const Timings& timings) {
        return repays_start(timings, workers, demand);
      }))
    return {.backend = {workers}, .why_none = kTooShort};
  const GpuSurvey survey = find_gpus();
  if (survey.gpus.empty())
    return {.backend = {workers}, .why_none = "no usable GPU: " + survey.why_none};
  std::optional<GpuChoice> best;
  for (const Gpu& gpu : by_preference(survey.gpus, team)) {
    GpuChoice choice = try_gpu(gpu, workers, demand);
    if (choice.free_bytes >= gpu.memory / 2) return choice;
    if (!best || choice.free_bytes > best->free_bytes) best = std::move(choice);
  }
  return *best;
}

}  // namespace netfray
