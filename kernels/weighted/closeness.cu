#include <bit>

#include "compute/invariants.hpp"
#include "kernels/gpu.hpp"
#include "kernels/pace.cuh"
#include "kernels/weighted/search.cuh"

namespace netfray::gpu {
namespace {

using weighted::SourceRun;

constexpr unsigned kMaxThreads = 1024;

// What the batches' nodes are: those of a graph's part, or the targets of one of its rows.
enum class Groups { parts, neighbourhoods };

// A slot is the scratch for one node in one batch.
struct Task {
  SourceRun batch;
  Count first_slot;
  SearchState state{};
};

struct Problem {
  SearchedGraph graph;
  Groups groups;
  const double* masses;
  weighted::Decay decay;
  double* sums;
};

// A block owns one task, which it carries on for about `arcs`.
__global__ void __launch_bounds__(kMaxThreads)
    search_batches(Problem problem, Task* tasks, double* doubles, Node* words, Count arcs,
                   Headway* headway) {
  const auto [batch, slot, before] = tasks[blockIdx.x];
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
  search.add_shares(problem.masses + batch.first_node, problem.decay,
                    problem.sums + batch.first_node);
}

// Enough to fill the device, and no more. Powers of two let the next call have the same allocation.
Count slots_per_launch(Count wanted, Count largest) {
  constexpr Count kBytes =
      BlockSearch::kDoubles * sizeof(double) + BlockSearch::kWords * sizeof(Node) + sizeof(Task);
  const Count filling = std::max<Count>(1 << 24, largest * multiprocessors());
  const Count fitting = std::bit_floor(usable_memory() / 4 * 3 / kBytes);
  return std::max(largest, std::min(std::bit_ceil(std::min(wanted, filling)), fitting));
}

// Sweeps have work for many warps, and large blocks keep few batches in the cache at once. A queue
// has little at a time, so its blocks are large only if there are too few to fill the device.
unsigned threads_per_block(Count batches, Count slots, bool sweeps) {
  const Count resident = Count{kMaxThreads} * multiprocessors();
  const Count wanted = sweeps ? kMaxThreads : std::max<Count>(resident / batches, kBlock);
  const Count useful = slots / batches * 4;
  return std::bit_floor(std::clamp<Count>(std::min(wanted, useful), kWarp, kMaxThreads));
}

std::vector<double> search(const Workers& workers, const weighted::Arcs& rows, Groups groups,
                           std::span<const SourceRun> batches, const std::vector<double>& masses,
                           weighted::Decay decay, double launch_seconds) {
  if (batches.empty()) return std::vector<double>(masses.size());
  const auto slots_of = [&](SourceRun batch) -> Count {
    return groups == Groups::parts ? batch.nodes : rows.nodes();
  };
  Count wanted = 0;
  Count largest = 0;
  for (const SourceRun batch : batches) {
    wanted += slots_of(batch);
    largest = std::max(largest, slots_of(batch));
  }

  workers.throw_if_stopped();
  Arena memory;
  const SearchedGraph graph{memory.copy(rows.offsets), memory.copy(rows.targets),
                            memory.copy(rows.lengths), rows.nodes(), nullptr};
  const auto sums = Buffer<double>::zeros(masses.size());
  const Problem problem{graph, groups, memory.copy(masses), decay, sums.data()};
  const Count slots = slots_per_launch(wanted, largest);
  auto* const doubles = memory.array<double>(slots * BlockSearch::kDoubles);
  auto* const words = memory.array<Node>(slots * BlockSearch::kWords);
  const bool sweeps = BlockSearch::suits_sweeps(rows.nodes(), rows.targets.size());
  while (!batches.empty()) {
    std::vector<Task> tasks;
    Count used = 0;
    for (; !batches.empty() && used + slots_of(batches[0]) <= slots; batches = batches.subspan(1)) {
      tasks.push_back({batches[0], used});
      used += slots_of(batches[0]);
    }
    const Buffer<Task> device_tasks(tasks);
    const auto headway = Buffer<Headway>::zeros(1);
    Headway seen;
    for (Count left = tasks.size(); left > 0;
         left = seen.update(read(headway.data()), tasks.size())) {
      workers.throw_if_stopped();
      const auto turns = static_cast<double>(divide_up(left, multiprocessors()));
      launch(search_batches, {dim3(tasks.size()), threads_per_block(tasks.size(), used, sweeps)},
             problem, device_tasks.data(), doubles, words,
             static_cast<Count>(kArcsPerSecond * launch_seconds / turns), headway.data());
    }
  }
  std::vector<double> found = sums.to_host();
  verify_not_negative(found);
  return found;
}

}  // namespace

std::vector<double> weighted_closeness(int device, const Workers& workers,
                                       const weighted::Parts& parts, double launch_seconds) {
  const std::vector<SourceRun> batches = weighted::batches_of(parts.starts, kWarp);
  return on_device(device, [&] {
    return search(workers, parts.rows, Groups::parts, batches, parts.masses, parts.decay,
                  launch_seconds);
  });
}

std::vector<double> weighted_neighbourhood_closeness(int device, const Workers& workers,
                                                     const weighted::Arcs& rows,
                                                     const std::vector<double>& masses,
                                                     weighted::Decay decay, double launch_seconds) {
  const std::vector<Node> starts(rows.offsets.begin(), rows.offsets.end());
  const std::vector<SourceRun> batches = weighted::batches_of(starts, kWarp);
  return on_device(device, [&] {
    return search(workers, rows, Groups::neighbourhoods, batches, masses, decay, launch_seconds);
  });
}

}  // namespace netfray::gpu
