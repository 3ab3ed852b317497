// Breadth-first search along arcs. A block owns a batch of 64 sources, a bit each, and a thread one
// node of the frontier at a time; all threads share a hub's arcs. A level costs its frontier. The
// bits that arrive at a node meet in one atomic word, and whoever sets the first lists the node.

#include "compute/invariants.hpp"
#include "kernels/graphs.cuh"
#include "kernels/paths/tasks.cuh"

namespace netfray::gpu {
namespace {

using SourceBits = unsigned long long;

constexpr unsigned kHopSources = 64;
constexpr Count kSharedRow = 128;  // a hub has more arcs out

// Hubs stand at the far end of the list.
struct Frontier {
  Node nodes;
  Node hubs;
};

struct HopTask {
  const Count* offsets;
  const Node* targets;
  const char* in_giant;
  const Node* sources;
  SourceSums* sums;
  Node source_count;
  Node slots;  // the graph's nodes
  Count first_slot = 0;
  Node level = 0;  // the next; 0 before the start
  Frontier frontier{};
};

// Counts how often each bit is set in the words of one thread, in binary, and now and then adds
// that to the block's counts.
class BitCounter {
 public:
  __device__ explicit BitCounter(Node* counts) : counts_(counts) {}

  __device__ void add(SourceBits bits) {
#pragma unroll
    for (SourceBits& plane : planes_) {
      plane ^= bits;
      bits &= ~plane;
    }
    if (++words_ == (1U << kPlanes) - 1) flush();
  }

  __device__ void flush() {
#pragma unroll
    for (unsigned k = 0; k < kPlanes; ++k) {
      for (SourceBits& bits = planes_[k]; bits != 0; bits &= bits - 1)
        atomicAdd(counts_ + __ffsll(static_cast<long long>(bits)) - 1, 1U << k);
    }
    words_ = 0;
  }

 private:
  static constexpr unsigned kPlanes = 6;

  Node* counts_;
  SourceBits planes_[kPlanes]{};
  unsigned words_ = 0;
};

// In shared memory.
struct LevelCounts {
  Frontier next;
  Node in_giant[kHopSources];
  Node elsewhere[kHopSources];
};

class HopSearch {
 public:
  static constexpr Count kMasks = 3;  // of scratch, for each node
  static constexpr Count kLists = 2;

  __device__ HopSearch(const HopTask& task, SourceBits* masks, Node* lists, LevelCounts& counts)
      : task_(task),
        seen_(masks),
        arriving_(masks + task.slots),
        fresh_(arriving_ + task.slots),
        lists_(lists),
        counts_(counts) {}

  __device__ Frontier start() {
    for (Count i = threadIdx.x; i < 2 * Count{task_.slots}; i += blockDim.x) seen_[i] = 0;
    reset_counts();
    if (threadIdx.x < task_.source_count) {
      const Node source = task_.sources[threadIdx.x];
      seen_[source] = fresh_[source] = SourceBits{1} << threadIdx.x;
      list(source, 1);
    }
    return end_level();
  }

  // Takes the nodes that were found at the level before, and gives those of this one.
  __device__ Frontier advance(Node level, Frontier frontier) {
    reset_counts();
    for (Node i = threadIdx.x; i < frontier.nodes; i += blockDim.x)
      push(place(level, i), 0, 1, level);
    for (Node i = 1; i <= frontier.hubs; ++i)
      push(place(level, task_.slots - i), threadIdx.x, blockDim.x, level);
    __syncthreads();
    take_arrivals(level + 1, counts_.next);
    __syncthreads();
    if (threadIdx.x < task_.source_count) {
      SourceSums& sums = task_.sums[threadIdx.x];
      const Count in_giant = counts_.in_giant[threadIdx.x];
      sums.closeness += Wide{fixed_inverse(level)} * (in_giant + counts_.elsewhere[threadIdx.x]);
      sums.distances += in_giant * level;
      if (in_giant > 0) sums.eccentricity = level;
    }
    return end_level();
  }

 private:
  __device__ Node& place(Node level, Node i) const {
    return lists_[Count{level % 2} * task_.slots + i];
  }

  __device__ void reset_counts() {
    if (threadIdx.x == 0) counts_.next = {};
    if (threadIdx.x < kHopSources)
      counts_.in_giant[threadIdx.x] = counts_.elsewhere[threadIdx.x] = 0;
    __syncthreads();
  }

  __device__ Frontier end_level() const {
    __syncthreads();
    const Frontier next = counts_.next;
    __syncthreads();
    return next;
  }

  __device__ void list(Node v, Node level) {
    const bool is_hub = task_.offsets[v + 1] - task_.offsets[v] > kSharedRow;
    const Node i = atomicAdd(is_hub ? &counts_.next.hubs : &counts_.next.nodes, 1U);
    place(level, is_hub ? task_.slots - 1 - i : i) = v;
  }

  __device__ void push(Node v, unsigned first, unsigned stride, Node level) {
    const SourceBits own = fresh_[v];
    for (Count arc = task_.offsets[v] + first, end = task_.offsets[v + 1]; arc < end;
         arc += stride) {
      const Node u = task_.targets[arc];
      const SourceBits bits = own & ~seen_[u];
      if (bits != 0 && atomicOr(arriving_ + u, bits) == 0) list(u, level + 1);
    }
  }

  __device__ void take_arrivals(Node level, Frontier found) {
    BitCounter in_giant(counts_.in_giant);
    BitCounter elsewhere(counts_.elsewhere);
    for (Node i = threadIdx.x; i < found.nodes + found.hubs; i += blockDim.x) {
      const Node v = place(level, i < found.nodes ? i : task_.slots - 1 - (i - found.nodes));
      const SourceBits bits = fresh_[v] = std::exchange(arriving_[v], 0);
      seen_[v] |= bits;
      if (task_.in_giant[v] != 0) {
        in_giant.add(bits);
      } else {
        elsewhere.add(bits);
      }
    }
    in_giant.flush();
    elsewhere.flush();
  }

  const HopTask& task_;
  SourceBits* seen_;
  SourceBits* arriving_;
  SourceBits* fresh_;  // those that arrived at the last level
  Node* lists_;
  LevelCounts& counts_;
};

// A block owns one task, which it carries on for about `arcs`.
__global__ void __launch_bounds__(kBlock)
    search_hops(HopTask* tasks, SourceBits* masks, Node* lists, Count arcs, Headway* headway) {
  __shared__ LevelCounts counts;
  HopTask task = tasks[blockIdx.x];
  const auto waiting = [&] { return task.frontier.nodes + task.frontier.hubs; };
  if (task.level > 0 && waiting() == 0) return;
  HopSearch search(task, masks + task.first_slot * HopSearch::kMasks,
                   lists + task.first_slot * HopSearch::kLists, counts);
  if (task.level == 0) task.frontier = search.start(), task.level = 1;
  const Count mean_degree = divide_up(task.offsets[task.slots], task.slots);
  for (Count followed = 0; waiting() > 0 && followed <= arcs; ++task.level) {
    followed += mean_degree * max(waiting(), kBlock) + Count{kBlock} * task.frontier.hubs;
    task.frontier = search.advance(task.level, task.frontier);
  }
  if (threadIdx.x != 0) return;
  tasks[blockIdx.x] = task;
  atomic_add(&headway->runs, 1);
  if (waiting() == 0) atomic_add(&headway->finished, 1);
}

using Digraphs = std::span<const paths::Digraph* const>;

std::vector<SourceSums> sum_hops(const Workers& workers, Digraphs graphs, double launch_seconds) {
  const Joined<Count> offsets(graphs, [](auto* graph) { return std::span(graph->rows.offsets); });
  const Joined<Node> targets(graphs, [](auto* graph) { return std::span(graph->rows.targets); });
  const Joined<char> in_giant(graphs, [](auto* graph) { return std::span(graph->in_giant); });
  const Joined<Node> sources(graphs, [](auto* graph) { return std::span(graph->sources); });
  const auto sums = Buffer<SourceSums>::zeros(sources.all.size());
  std::vector<HopTask> tasks;
  for (std::size_t g = 0; g < graphs.size(); ++g) {
    for (Count s = sources.starts[g], end = sources.starts[g + 1]; s < end; s += kHopSources) {
      tasks.push_back({offsets.of(g), targets.of(g), in_giant.of(g), sources.all.data() + s,
                       sums.data() + s, static_cast<Node>(std::min<Count>(kHopSources, end - s)),
                       graphs[g]->rows.nodes()});
    }
  }
  const Count slots = slots_per_launch(
      tasks, HopSearch::kMasks * sizeof(SourceBits) + HopSearch::kLists * sizeof(Node));
  const Buffer<SourceBits> masks(slots * HopSearch::kMasks);
  const Buffer<Node> lists(slots * HopSearch::kLists);
  run_tasks(workers, std::span(tasks), slots, launch_seconds,
            [&](const Buffer<HopTask>& some, Count used, Count arcs, Headway* headway) {
              const unsigned threads =
                  used / some.size() < 4 * Count{kBlock} ? kHopSources : kBlock;
              launch(search_hops, {dim3(some.size()), threads}, some.data(), masks.data(),
                     lists.data(), arcs, headway);
            });
  return sums.to_host();
}

}  // namespace

std::vector<std::vector<SourceSums>> reach(int device, const Workers& workers, Digraphs graphs,
                                           double launch_seconds) {
  std::vector<std::vector<SourceSums>> by_graph(graphs.size());
  if (std::ranges::all_of(graphs, [](auto* graph) { return graph->sources.empty(); }))
    return by_graph;
  const std::vector<SourceSums> sums =
      on_device(device, [&] { return sum_hops(workers, graphs, launch_seconds); });
  auto next = sums.begin();
  for (std::size_t g = 0; g < graphs.size(); next += std::ssize(by_graph[g++])) {
    by_graph[g].assign(next, next + std::ssize(graphs[g]->sources));
    verify_reach(*graphs[g], by_graph[g]);
  }
  return by_graph;
}

}  // namespace netfray::gpu
