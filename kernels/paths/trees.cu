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

template <class Terms>
struct TreeRound {
  paths::TreeGraph graph;
  TreeWorker<Terms>* workers;
  std::byte* scratch;
  double* sums;  // a row for each thread
  const paths::TreeSource* sources;
  Count size;
};

// A thread owns one source, which it carries on with for about `arcs`.
template <class Terms>
__global__ void grow_trees(TreeRound<Terms> round, bool begins, Count arcs, Headway* headway) {
  const Count i = thread_index();
  if (i >= round.size || (!begins && round.workers[i].finished)) return;
  std::byte* const own = round.scratch + i * Terms::bytes(round.graph);
  Terms terms = begins ? Terms(round.graph, {own, round.graph.nodes}) : round.workers[i].terms;
  const bool finished = terms.add(round.sources[i], round.sums + i * round.graph.items, arcs);
  round.workers[i] = {terms, finished};
  atomic_add(&headway->runs, 1);
  if (finished) atomic_add(&headway->finished, 1);
}

// A thread owns one item, and adds up its column as the CPU does.
__global__ void add_rows(const double* rows, Count size, Count items, double* totals) {
  const Count item = thread_index();
  if (item >= items) return;
  double total = totals[item];
  for (Count first = 0; first < size; first += kSourcesPerSum) {
    double sum = 0;
    for (Count i = first; i < size && i < first + kSourcesPerSum; ++i)
      sum += rows[i * items + item];
    total += sum;
  }
  totals[item] = total;
}

paths::ArcRows uploaded(paths::ArcRows rows, Node nodes, Arena& memory) {
  return {memory.copy(std::span(rows.offsets, Count{nodes} + 1)),
          memory.copy(std::span(rows.arcs, rows.offsets[nodes]))};
}

template <class Terms>
std::vector<double> sum_on_device(const Workers& workers, const paths::TreeGraph& host,
                                  std::span<const paths::TreeSource> sources,
                                  const std::vector<double>& before, double launch_seconds) {
  Arena memory;
  paths::TreeGraph graph = host;
  graph.out = uploaded(host.out, host.nodes, memory);
  graph.in = host.directed() ? uploaded(host.in, host.nodes, memory) : graph.out;
  graph.shortest_in = memory.copy(std::span(host.shortest_in, host.nodes));
  if (host.leaves != nullptr) graph.leaves = memory.copy(std::span(host.leaves, host.nodes));
  graph.wanted = memory.copy(std::span(host.wanted, host.items));
  const paths::TreeSource* all_sources = memory.copy(sources);
  const Buffer<double> totals(before);

  // Each thread waits for memory at every arc, so a multiprocessor is filled by a few hundred.
  const Count scratch = Terms::bytes(host);
  const Count fitting =
      usable_memory() / 4 * 3 / (scratch + host.items * sizeof(double) + sizeof(TreeWorker<Terms>));
  const Count at_once =
      std::min(sources.size(), std::clamp(fitting, kSourcesPerSum, kBlock * multiprocessors()) /
                                   kSourcesPerSum * kSourcesPerSum);
  Buffer<double> rows(at_once * host.items);
  TreeRound<Terms> round{graph,
                         memory.array<TreeWorker<Terms>>(at_once),
                         memory.array<std::byte>(at_once * scratch),
                         rows.data(),
                         nullptr,
                         0};
  for (Count first = 0; first < sources.size(); first += at_once) {
    round.sources = all_sources + first;
    round.size = std::min(at_once, sources.size() - first);
    rows.fill_bytes(0);
    const auto headway = Buffer<Headway>::zeros(1);
    Headway seen;
    for (Count left = round.size; left > 0; left = seen.update(read(headway.data()), round.size)) {
      workers.throw_if_stopped();
      launch(grow_trees<Terms>, {dim3(divide_up(round.size, kTreeThreads)), kTreeThreads}, round,
             seen.runs == 0, static_cast<Count>(kArcsPerSecond * launch_seconds / kBlock),
             headway.data());
    }
    launch(add_rows, {dim3(divide_up(host.items, kBlock))}, rows.data(), round.size, host.items,
           totals.data());
  }
  return totals.to_host();
}

}  // namespace

void add_trees(int device, const Workers& workers, const paths::TreeGraph& graph,
               std::span<const paths::TreeSource> sources, std::vector<double>& sums,
               double launch_seconds) {
  const auto sum = graph.sum == paths::TreeSum::losses ? sum_on_device<paths::Losses>
                                                       : sum_on_device<paths::PairShares>;
  std::vector<double> found =
      on_device(device, [&] { return sum(workers, graph, sources, sums, launch_seconds); });
  verify_not_negative(found);
  sums = std::move(found);
}

}  // namespace netfray::gpu
