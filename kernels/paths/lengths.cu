#include <bit>

#include "compute/invariants.hpp"
#include "kernels/gpu.hpp"
#include "kernels/paths/search.cuh"
#include "kernels/paths/tasks.cuh"

namespace netfray::gpu {
namespace {

using paths::SourceRun;

constexpr unsigned kMaxThreads = 1024;

// What the batches' nodes are: those of a graph's part, or the targets of one of its rows.
enum class Groups { parts, neighbourhoods };

struct LengthTask {
  SourceRun batch;
  Node slots;
  Count first_slot = 0;
  SearchState state{};
};

struct Problem {
  SearchedGraph graph;
  Groups groups;
  const double* masses;
  paths::Decay decay;
  const char* in_giant;  // may be null
  paths::Reach* sums;
};

// A block owns one task, which it carries on for about `arcs`.
__global__ void __launch_bounds__(kMaxThreads)
    search_batches(Problem problem, LengthTask* tasks, double* doubles, Node* words, Count arcs,
                   Headway* headway) {
  const auto [batch, slots, slot, before] = tasks[blockIdx.x];
  if (before.stage == SearchState::Stage::settled) return;
  SearchedGraph graph = problem.graph;
  if (problem.groups == Groups::parts) {
    graph.offsets += batch.first_node;
    graph.nodes = batch.nodes;
  } else {
    graph.members = graph.targets + batch.first_node;
  }
  BlockSearch search(graph, batch, doubles + slot * BlockSearch::kDoubles,
                     words + slot * BlockSearch::kWords);
  const SearchState after = search.run(before, arcs);
  if (threadIdx.x == 0) {
    tasks[blockIdx.x].state = after;
    atomic_add(&headway->runs, 1);
  }
  if (after.stage != SearchState::Stage::settled) return;
  if (threadIdx.x == 0) atomic_add(&headway->finished, 1);
  if (problem.in_giant != nullptr)
    search.add_distances(problem.in_giant + batch.first_node, problem.sums + batch.first_node);
  search.add_shares(problem.masses + batch.first_node, problem.decay,
                    problem.sums + batch.first_node);
}

// Sweeps have work for many warps, and large blocks keep few batches in the cache at once. A queue
// has little at a time, so its blocks are large only if there are too few to fill the device.
unsigned threads_per_block(Count batches, Count slots, bool sweeps) {
  const Count resident = Count{kMaxThreads} * multiprocessors();
  const Count wanted = sweeps ? kMaxThreads : std::max<Count>(resident / batches, kBlock);
  const Count useful = slots / batches * 4;
  return std::bit_floor(std::clamp<Count>(std::min(wanted, useful), kWarp, kMaxThreads));
}

struct Question {
  const paths::Arcs& rows;
  Groups groups;
  const std::vector<double>& masses;
  paths::Decay decay;
  std::span<const char> in_giant{};
  bool directed = false;
};

std::vector<paths::Reach> search(const Workers& workers, const Question& question,
                                 std::span<const SourceRun> batches, double launch_seconds) {
  const paths::Arcs& rows = question.rows;
  if (batches.empty()) return std::vector<paths::Reach>(question.masses.size());
  std::vector<LengthTask> tasks;
  for (const SourceRun batch : batches)
    tasks.push_back({batch, question.groups == Groups::parts ? batch.nodes : rows.nodes()});

  workers.throw_if_stopped();
  Arena memory;
  const SearchedGraph graph{memory.copy(rows.offsets),
                            memory.copy(rows.targets),
                            memory.copy(rows.lengths),
                            rows.nodes(),
                            nullptr,
                            question.directed};
  const Buffer<char> in_giant(question.in_giant);
  const auto sums = Buffer<paths::Reach>::zeros(question.masses.size());
  const Problem problem{graph,
                        question.groups,
                        memory.copy(question.masses),
                        question.decay,
                        question.in_giant.empty() ? nullptr : in_giant.data(),
                        sums.data()};
  const Count slots = slots_per_launch(
      tasks, BlockSearch::kDoubles * sizeof(double) + BlockSearch::kWords * sizeof(Node));
  auto* const doubles = memory.array<double>(slots * BlockSearch::kDoubles);
  auto* const words = memory.array<Node>(slots * BlockSearch::kWords);
  const bool sweeps = graph.suits_sweeps(rows.targets.size());
  run_tasks(workers, std::span(tasks), slots, launch_seconds,
            [&](const Buffer<LengthTask>& some, Count used, Count arcs, Headway* headway) {
              launch(search_batches,
                     {dim3(some.size()), threads_per_block(some.size(), used, sweeps)}, problem,
                     some.data(), doubles, words, arcs, headway);
            });
  std::vector<paths::Reach> found = sums.to_host();
  verify_reach(found);
  return found;
}

}  // namespace

std::vector<std::vector<paths::Reach>> reach(int device, const Workers& workers,
                                             std::span<const paths::Parts* const> all,
                                             double launch_seconds) {
  paths::Parts joined;
  std::vector<SourceRun> batches;
  for (const paths::Parts* parts : all) {
    for (SourceRun batch :
         paths::batches_of(parts->starts, kWarp, parts->sources, parts->searched)) {
      batch.first_node += joined.masses.size();
      batches.push_back(batch);
    }
    if (all.size() > 1) joined.append(*parts);
  }
  const paths::Parts& one = *all.front();
  const paths::Parts& whole = all.size() > 1 ? joined : one;
  const std::vector<paths::Reach> found = on_device(device, [&] {
    return search(
        workers, {whole.rows, Groups::parts, whole.masses, one.decay, whole.in_giant, one.directed},
        batches, launch_seconds);
  });
  std::vector<std::vector<paths::Reach>> sums;
  for (auto next = found.begin(); const paths::Parts* parts : all) {
    sums.emplace_back(next, next + std::ssize(parts->masses));
    next += std::ssize(parts->masses);
  }
  return sums;
}

std::vector<paths::Reach> reach_in_neighbourhoods(int device, const Workers& workers,
                                                  const paths::Arcs& rows,
                                                  const std::vector<double>& masses,
                                                  paths::Decay decay) {
  const std::vector<Node> starts(rows.offsets.begin(), rows.offsets.end());
  const std::vector<SourceRun> batches = paths::batches_of(starts, kWarp);
  return on_device(device, [&] {
    return search(workers, {rows, Groups::neighbourhoods, masses, decay}, batches, 1);
  });
}

}  // namespace netfray::gpu
