// The searches of compute/tree_sums.hpp. A thread owns one source, with scratch and sums of its
// own.

#include "compute/invariants.hpp"
#include "compute/tree_sums.hpp"
#include "kernels/gpu.hpp"
#include "kernels/pace.cuh"

namespace netfray::gpu {
namespace {

using paths::kSourcesPerSum;

// Small blocks spread few sources over the whole device.
constexpr unsigned kTreeThreads = 64;

template <class Terms>
struct TreeWorker {
  Terms terms;
  bool finished;
};

// Consecutive sources of one call, which have the threads from `first` on.
struct TreeRun {
  paths::TreeGraph graph;
  const paths::TreeSource* sources;
  double* totals;
  Count first = 0;
  Count size = 0;
};

// Each thread has as much scratch, and as long a row of sums, as the largest call needs.
template <class Terms>
struct TreeRound {
  TreeWorker<Terms>* workers;
  std::byte* scratch;
  Count scratch_bytes;
  double* rows;
  Count row_items;
};

// A row of the grid has one run. A thread owns one source, which it carries on with for about
// `arcs`.
template <class Terms>
__global__ void grow_trees(TreeRound<Terms> round, const TreeRun* runs, bool begins, Count arcs,
                           Headway* headway) {
  const TreeRun& run = runs[blockIdx.y];
  const Count i = run.first + thread_index();
  if (thread_index() >= run.size || (!begins && round.workers[i].finished)) return;
  std::byte* const own = round.scratch + i * round.scratch_bytes;
  Terms terms = begins ? Terms(run.graph, {own, run.graph.nodes}) : round.workers[i].terms;
  const bool finished =
      terms.add(run.sources[thread_index()], round.rows + i * round.row_items, arcs);
  round.workers[i] = {terms, finished};
  atomic_add(&headway->runs, 1);
  if (finished) atomic_add(&headway->finished, 1);
}

// A thread owns one item of one run, and adds up its column as the CPU does.
__global__ void add_rows(const TreeRun* runs, const double* rows, Count row_items) {
  const TreeRun& run = runs[blockIdx.y];
  const Count item = thread_index();
  if (item >= run.graph.items) return;
  double total = run.totals[item];
  for (Count first = 0; first < run.size; first += kSourcesPerSum) {
    double sum = 0;
    for (Count i = first; i < run.size && i < first + kSourcesPerSum; ++i)
      sum += rows[(run.first + i) * row_items + item];
    total += sum;
  }
  run.totals[item] = total;
}

paths::TreeGraph uploaded(const paths::TreeGraph& host, Arena& memory) {
  const auto array = [&](const auto* values, Count size) {
    return values == nullptr ? nullptr : memory.copy(std::span(values, size));
  };
  const auto rows = [&](paths::ArcRows some) {
    if (some.offsets == nullptr) return some;
    return paths::ArcRows{array(some.offsets, Count{host.nodes} + 1),
                          array(some.arcs, some.offsets[host.nodes])};
  };
  paths::TreeGraph graph = host;
  graph.out = rows(host.out);
  graph.in = host.directed() ? rows(host.in) : graph.out;
  graph.trips = rows(host.trips);
  graph.shortest_in = array(host.shortest_in, host.nodes);
  graph.leaves = array(host.leaves, host.nodes);
  graph.wanted = array(host.wanted, host.items);
  graph.new_arcs = array(host.new_arcs, host.items);
  graph.beyond = {array(host.beyond.data(), host.beyond.size()), host.beyond.size()};
  return graph;
}

// Cuts the calls into rounds of so many threads, with at most one run of a call in each.
std::vector<std::vector<TreeRun>> in_rounds(std::span<const TreeRun> calls, Count threads) {
  std::vector<std::vector<TreeRun>> rounds;
  Count used = threads;
  for (TreeRun left : calls) {
    while (left.size > 0) {
      if (used == threads) rounds.emplace_back(), used = 0;
      TreeRun& run = rounds.back().emplace_back(left);
      run.first = used;
      run.size = std::min(left.size, threads - used);
      used += divide_up(run.size, kSourcesPerSum) * kSourcesPerSum;
      left.sources += run.size;
      left.size -= run.size;
    }
  }
  return rounds;
}

template <class Terms>
void grow_round(const Workers& workers, const TreeRound<Terms>& round,
                std::span<const TreeRun> host, double launch_seconds) {
  const Buffer<TreeRun> runs(host);
  Count sources = 0;
  for (const TreeRun& run : host) sources += run.size;
  const Count longest = std::ranges::max(host, {}, &TreeRun::size).size;
  const auto headway = Buffer<Headway>::zeros(1);
  Headway seen;
  for (Count left = sources; left > 0; left = seen.update(read(headway.data()), sources)) {
    workers.throw_if_stopped();
    launch(grow_trees<Terms>, {dim3(divide_up(longest, kTreeThreads), host.size()), kTreeThreads},
           round, runs.data(), seen.runs == 0,
           static_cast<Count>(kArcsPerSecond * launch_seconds / kBlock), headway.data());
  }
  launch(add_rows, {dim3(divide_up(round.row_items, kBlock), host.size())}, runs.data(), round.rows,
         round.row_items);
}

template <class Terms>
void sum_on_device(const Workers& workers, std::span<const paths::TreeCall> calls,
                   double launch_seconds, std::vector<std::vector<double>>& sums) {
  Arena memory;
  std::vector<TreeRun> whole;
  Count scratch = 0;
  Count items = 0;
  Count wanted = 0;
  for (const auto& [graph, sources, before] : calls) {
    whole.push_back(
        {uploaded(graph, memory), memory.copy(sources), memory.copy(before), 0, sources.size()});
    scratch = std::max(scratch, Terms::bytes(graph));
    items = std::max(items, graph.items);
    wanted += divide_up(sources.size(), kSourcesPerSum);
  }
  // Each thread waits for memory at every arc, so a multiprocessor is filled by a few hundred.
  const Count fitting =
      usable_memory() / 4 * 3 / (scratch + items * sizeof(double) + sizeof(TreeWorker<Terms>));
  const Count filling = std::clamp(fitting, kSourcesPerSum, kBlock * multiprocessors());
  const Count threads = std::min(wanted, filling / kSourcesPerSum) * kSourcesPerSum;
  Buffer<double> rows(threads * items);
  const TreeRound<Terms> round{memory.array<TreeWorker<Terms>>(threads),
                               memory.array<std::byte>(threads * scratch), scratch, rows.data(),
                               items};
  for (const std::vector<TreeRun>& runs : in_rounds(whole, threads)) {
    rows.fill_bytes(0);
    grow_round(workers, round, runs, launch_seconds);
  }
  for (Count c = 0; c < calls.size(); ++c)
    queue_download(sums[c].data(), whole[c].totals, sums[c].size() * sizeof(double));
  wait();
}

}  // namespace

std::vector<std::vector<double>> add_trees(int device, const Workers& workers,
                                           std::span<const paths::TreeCall> calls,
                                           double launch_seconds) {
  std::vector<std::vector<double>> sums;
  for (const paths::TreeCall& call : calls) sums.emplace_back(call.sums.size());
  paths::with_terms(calls.front().graph.sum, [&](auto terms) {
    on_device(device, [&] {
      sum_on_device<typename decltype(terms)::type>(workers, calls, launch_seconds, sums);
    });
  });
  for (const std::vector<double>& own : sums) verify_not_negative(own);
  return sums;
}

}  // namespace netfray::gpu
