#include "netfray/counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "backend/batching.hpp"
#include "backend/paths/directed.hpp"
#include "cpu/cpu.hpp"
#include "kernels/gpu.hpp"

namespace netfray {
namespace {

Request with_implied(Request request) {
  request.neighbourhoods |= request.per_node;
  request.triangles |= request.neighbourhoods;
  request.degrees |= request.triangles;
  request.distances |= request.per_node;
  request.components |= request.distances;
  if (request.per_node || !request.distances) request.sources = 0;
  return request;
}

void check(const Job& job) {
  if (!job.graph) throw std::invalid_argument("count: a job has no graph");
  job.graph.check();
  check_sequence(job.sequence, job.graph.nodes(), job.graph.edges());
}

using JobCounts = std::vector<std::vector<StepCounts>>;

struct CountCall {
  std::span<const Job> jobs;
  const Request& request;
};

// The calls ask for the same counts.
template <class Counter>
std::vector<JobCounts> count_together(std::span<const CountCall> calls, Counter counter) {
  std::vector<JobCounts> answers;
  if (calls.size() == 1) {
    answers.push_back(counter(calls[0].jobs, calls[0].request));
    return answers;
  }
  std::vector<Job> jobs;
  for (const CountCall& call : calls) jobs.insert(jobs.end(), call.jobs.begin(), call.jobs.end());
  Request request = calls[0].request;
  request.progress = [&](double done) {
    for (const CountCall& call : calls) {
      if (call.request.progress) call.request.progress(done);
    }
  };
  JobCounts all = counter(jobs, request);
  auto next = std::make_move_iterator(all.begin());
  for (const CountCall& call : calls) {
    answers.emplace_back(next, next + std::ssize(call.jobs));
    next += std::ssize(call.jobs);
  }
  return answers;
}

template <class Counter>
JobCounts count_in_batch(const Backend& backend, CountCall call, Counter counter) {
  const Request& asked = call.request;
  double seconds = 0;
  for (const Job& job : call.jobs)
    seconds +=
        job.sequence.steps * cpu::count_seconds({job.graph.nodes(), job.graph.edges()}, asked);
  return batched(
      backend, call, seconds, [&](auto calls) { return count_together(calls, counter); },
      fmt::format("{} {} {} {} {} {} {} {}/{}", asked.degrees, asked.triangles,
                  asked.neighbourhoods, asked.components, asked.distances, asked.per_node,
                  asked.sources, asked.share.part, asked.share.parts));
}

}  // namespace

std::vector<std::vector<StepCounts>> count(const Backend& backend, std::span<const Job> jobs,
                                           const Request& request) {
  std::ranges::for_each(jobs, check);
  if (request.share.part >= request.share.parts)
    throw std::invalid_argument("count: a share's part must be below its number of parts");
  const Request full = with_implied(request);
  if (std::ranges::any_of(jobs, [](const Job& job) { return job.graph.directed(); })) {
    JobCounts counts;
    for (const Job& job : jobs) {
      counts.push_back(job.graph.directed() ? paths::count_directed(backend, job, full)
                                            : count(backend, {&job, 1}, full).front());
    }
    return counts;
  }
#if NETFRAY_HAS_CUDA
  if (const std::optional<int> gpu = backend.gpu_for(work_of(full))) {
    return count_in_batch(backend, {jobs, full},
                          [&](std::span<const Job> all, const Request& asked) {
                            return gpu::count(*gpu, backend.workers, all, asked);
                          });
  }
#endif
  for (const Job& job : jobs) job.graph.host(backend);
  return cpu::count(backend.workers, jobs, full);
}

MemoryNeed count_memory(const Backend& backend, Node nodes, Count edges, const Request& request) {
  const Request full = with_implied(request);
  const Count results = full.per_node ? nodes * sizeof(NodeCounts) : 0;
#if NETFRAY_HAS_CUDA
  if (backend.gpu_for(work_of(full)))
    return {.host = results, .device = gpu::count_memory(nodes, edges, full)};
#endif
  return {.host = results + cpu::count_memory(backend.workers.threads(), nodes, edges, full)};
}

double count_cpu_seconds(const Outline& outline, const Request& request) {
  return cpu::count_seconds(outline, with_implied(request));
}

}  // namespace netfray
