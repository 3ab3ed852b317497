#include <fmt/format.h>

#include <cstdlib>

#include "backend/choice.hpp"
#include "backend/trials.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/machine.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/counts.hpp"
#include "netfray/version.hpp"
#include "netfray/weighted.hpp"

namespace netfray {
namespace {

// A trial grows until it lasts this long, so that a fast card is filled and a slow one ends soon.
constexpr double kTrialSeconds = 0.015;
constexpr Node kLeastTrialNodes = 64;
constexpr Node kMostTrialNodes = 1 << 18;

// In seconds.
struct TrialRun {
  double estimated;
  double real;
};

TrialRun run_trial(Work work, Node nodes, const Backend& backend, const Workers& builders) {
  const auto timed = [](double estimated, const auto& call) {
    const Stopwatch watch;
    call();
    return TrialRun{estimated, watch.seconds()};
  };
  if (work == Work::sampling) {
    const HiddenSpace space = trial_space(nodes);
    return timed(linear_sampling_seconds(nodes, space.connection.exponent),
                 [&] { trial_links<s1::LinearSetup>(backend, space); });
  }
  Graph graph = trial_graph(nodes, builders);
  const Outline outline = outline_of(graph);
  if (work == Work::betweenness)
    return timed(betweenness_cpu_seconds(outline), [&] { betweenness(backend, graph); });
  if (work == Work::weighted || work == Work::trees) graph = with_trial_lengths(std::move(graph));
  if (work == Work::trees)
    return timed(betweenness_cpu_seconds(outline_of(graph)), [&] { betweenness(backend, graph); });
  if (work == Work::weighted) {
    return timed(weighted_cpu_seconds(outline, {}),
                 [&] { weighted_efficiency(backend, graph, {}, {}); });
  }
  const Job job{&graph};
  const Request request{.neighbourhoods = work == Work::triangles,
                        .distances = work == Work::distances};
  return timed(count_cpu_seconds(outline, request), [&] { count(backend, {&job, 1}, request); });
}

// A size is run again if it seems long enough, since its first run also allocates and loads code.
double rate_of(Work work, const Backend& backend, const Workers& builders) {
  for (Node nodes = kLeastTrialNodes;; nodes *= 2) {
    const auto enough = [&](TrialRun run) {
      return run.real >= kTrialSeconds || nodes == kMostTrialNodes;
    };
    if (!enough(run_trial(work, nodes, backend, builders))) continue;
    if (const TrialRun run = run_trial(work, nodes, backend, builders); enough(run))
      return run.estimated / run.real;
  }
}

// Empty for a user with no home.
std::filesystem::path timings_folder() {
  const auto folder = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  std::filesystem::path cache = folder("XDG_CACHE_HOME");
  if (!cache.is_absolute()) cache = folder("HOME") / ".cache";
  return cache.is_absolute() ? cache / "netfray" : "";
}

std::string timed_machine(const Gpu& gpu) {
  return fmt::format("netfray {}; {}, {}; {}, {} multiprocessors", version(), processor_name(),
                     cpu_vector_name(), gpu.name, gpu.multiprocessors);
}

// Machines may share a home folder, so the file is named after what was timed.
std::filesystem::path timings_file(const Gpu& gpu) {
  return timings_folder() /
         fmt::format("timings-{}.json", sha256(timed_machine(gpu)).substr(0, 16));
}

void store(const Timings& timings, const Gpu& gpu) {
  Json json{{"machine", timed_machine(gpu)}, {"start_seconds", timings.start_seconds}};
  for (const auto& [work, name] : kWorkNames)
    json["rates"][name] = {{"thread", timings.thread_rate[work]}, {"gpu", timings.gpu_rate[work]}};
  try {
    std::filesystem::create_directories(timings_folder());
    write_file(timings_file(gpu), pretty(json));
  } catch (const std::runtime_error&) {
    return;  // with no home to write to, each long run takes its own timings
  }
}

std::optional<Timings> read_timings(const std::filesystem::path& file) {
  try {
    const Json json = parsed(read_file(file));
    Timings timings{json.at("start_seconds")};
    for (const auto& [work, name] : kWorkNames) {
      timings.thread_rate[work] = json.at("rates").at(name).at("thread");
      timings.gpu_rate[work] = json.at("rates").at(name).at("gpu");
      if (timings.thread_rate[work] <= 0 || timings.gpu_rate[work] <= 0) return {};
    }
    return timings;
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

Timings take_timings(const Gpu& gpu, const Workers& workers) {
  const Backend card{.workers = workers, .gpu = gpu.number, .lease = lease_gpu(gpu.number)};
  Timings timings{gpu_start_seconds(gpu.number)};
  for (const auto& [work, name] : kWorkNames) {
    timings.thread_rate[work] = rate_of(work, {Workers(1)}, workers);
    timings.gpu_rate[work] = rate_of(work, card, workers);
  }
  if (other_gpu_users(gpu.number) == 0) store(timings, gpu);
  return timings;
}

std::optional<Timings> stored_timings(const Gpu& gpu) { return read_timings(timings_file(gpu)); }

std::vector<Timings> stored_timings() {
  std::vector<Timings> all;
  std::error_code none;
  for (const auto& file : std::filesystem::directory_iterator(timings_folder(), none)) {
    if (!file.is_regular_file(none)) continue;
    if (const std::optional<Timings> timings = read_timings(file)) all.push_back(*timings);
  }
  return all;
}

}  // namespace netfray
