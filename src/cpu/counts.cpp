#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "cpu/counting/source_mask.hpp"
#include "cpu/counting/timeline.hpp"
#include "cpu/cpu.hpp"

namespace netfray::cpu {
namespace {

using namespace counting;

// One thread's memory for a step and for a search in it.
Count slot_memory(Node nodes, Count edges, const Request& request) {
  if (request.distances) return Count{208} * nodes + 24 * edges;
  return request.degrees ? Count{16} * nodes : 0;
}

// How many threads may hold that much at once. On a huge graph the rest help with their searches,
// so that a machine with many cores needs little more memory than one with few.
unsigned slot_count(unsigned threads, Count memory_each, const Scale& scale) {
  return std::clamp<Count>(scale.memory / (memory_each + 1), 1, threads);
}

// The constants are fitted to scale-free and random graphs of 5,000 to 10 million nodes.
double step_seconds(Node nodes, Count edges, const Request& request) {
  const double out_of_cache = std::clamp(std::sqrt(nodes / 2e4), 1.0, 5.0);
  const double size = (nodes + 2.0 * edges) * out_of_cache;
  if (!request.distances) return 1.2e-9 * size;
  const double sources = request.sources == 0 ? nodes : std::min(nodes, request.sources);
  const double batch = request.sources == 0 && !request.per_node ? 4e-9 : 8e-9;
  return size * (15e-9 + batch * std::ceil(sources / kBatchSources));
}

// The same for the distances of roads and grids, of 2,500 to 250,000 nodes.
double thin_seconds(const Outline& outline, const Request& request) {
  const double n = outline.nodes;
  const double setup =
      step_seconds(outline.nodes, outline.edges, {.distances = true, .sources = 1});
  if (request.sources != 0 && request.sources < n)
    return setup + 8e-9 * std::max(std::sqrt(n / 2e4), 1.0) * n * request.sources;
  if (request.per_node) return setup + 1.6e-9 * n * n;
  if (outline.directed) return setup + 1e-9 * n * n;
  const auto chains = static_cast<double>(outline.chains);
  return setup + std::min(0.6e-9 * n * n, 7e-9 * chains * chains);
}

double neighbourhood_seconds(Node nodes, Count edges, const Request& request) {
  if (!request.triangles || edges == 0) return 0;
  const double mean_degree = 2.0 * edges / nodes;
  return (request.neighbourhoods ? 1.4 : 1) * (110e-9 + 4e-9 * mean_degree) * edges;
}

std::vector<StepCounts> count_job(const Job& job, const Request& request, const ThreadSlots& slots,
                                  double weight) {
  std::vector<StepCounts> steps(job.sequence.steps);
  if (steps.empty()) return steps;
  const Timeline timeline(job, slots.workers);
  count_sizes(timeline, steps);
  if (request.components) count_components(timeline, slots.workers, steps);

  const double local_seconds = neighbourhood_seconds(steps[0].nodes, steps[0].edges, request);
  double seconds = local_seconds;
  for (const StepCounts& step : steps) seconds += step_seconds(step.nodes, step.edges, request);
  const double per_second = seconds > 0 ? weight / seconds : 0;

  const auto count_step = [&](std::size_t step) {
    StepCounts& counts = steps[step];
    const double part = per_second * step_seconds(counts.nodes, counts.edges, request);
    if (request.per_node) counts.per_node.resize(timeline.nodes());
    if (request.degrees) count_degrees(timeline, step, counts);
    if (!request.distances) return slots.add_progress(part);
    count_distances(timeline.adjacency(step), request, job.sources, slots, part, counts);
  };
  slots.for_each_in_slot(steps.size(), [&] { return count_step; });
  if (request.triangles)
    count_neighbourhoods(timeline, request.neighbourhoods, slots, per_second * local_seconds,
                         steps);
  return steps;
}

}  // namespace

Count Scale::scratch_budget() {
  static const Count machine = Count{1} * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min(machine / 4, Count{8} << 30);
}

std::vector<std::vector<StepCounts>> count(const Workers& workers, std::span<const Job> jobs,
                                           const Request& request, const Scale& scale) {
  const auto seconds = [&](const Job& job) {
    return job.sequence.steps * count_seconds({job.graph.nodes(), job.graph.edges()}, request);
  };
  double total = 0;
  Count memory = 0;
  for (const Job& job : jobs) {
    total += seconds(job);
    memory = std::max(memory, slot_memory(job.graph.nodes(), job.graph.edges(), request));
  }
  const ThreadSlots slots(workers, scale, slot_count(workers.threads(), memory, scale),
                          request.progress);
  std::vector<std::vector<StepCounts>> counts(jobs.size());
  const auto count_one = [&](std::size_t j) {
    counts[j] = count_job(jobs[j], request, slots, total > 0 ? seconds(jobs[j]) / total : 0);
  };
  slots.for_each_in_slot(jobs.size(), [&] { return count_one; });
  if (request.progress) request.progress(1);
  return counts;
}

Count count_memory(unsigned threads, Node nodes, Count edges, const Request& request) {
  const Count each = slot_memory(nodes, edges, request);
  const Count steps = std::max(Count{8} * nodes + 4 * edges, slot_count(threads, each, {}) * each);
  const Count triangles = request.triangles ? (20 + Count{4} * threads) * nodes + 24 * edges : 0;
  return 8 * edges + std::max(steps, triangles);
}

double count_seconds(const Outline& outline, const Request& request) {
  const double step = outline.thin() && request.distances
                          ? thin_seconds(outline, request)
                          : step_seconds(outline.nodes, outline.edges, request);
  return step + neighbourhood_seconds(outline.nodes, outline.edges, request);
}

}  // namespace netfray::cpu
