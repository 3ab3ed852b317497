// Brandes's two sweeps. A thread block owns one batch of sources and runs all its levels, so the
// host hears nothing until the end. Half a warp owns one visit to a node, and a thread one lane of
// it. Threads of a level write only that level's lanes and read only other levels', so between
// barriers they do not race.

#include <bit>

#include "kernels/betweenness/sweeps.hpp"
#include "kernels/runtime.cuh"

namespace netfray::gpu {
namespace {

using Mask = unsigned;  // a bit for each lane

// Neighbours whose values are asked for before the first is needed.
constexpr unsigned kAhead = 4;

// A copy, counted from the block's first, with the lanes that reach it at one level.
struct Visit {
  Node node;
  Mask lanes;
};

struct Problem {
  const Count* offsets;
  const Node* targets;
  const double* behind;
  const Batch* batches;
  Count batch_count;
  bool links;
  Wide* sums;
  Count* batches_taken;
  unsigned* overflowed;
};

// Scratch for graph blocks of up to `nodes` copies: a part for each thread block.
template <class Number>
struct Scratch {
  Count nodes;
  Number* values;
  Mask* seen;   // all zeros between batches
  Mask* fresh;  // the same; the lanes that arrive at the level being found
  Visit* visits;
  Node* level_sizes;

  __device__ Scratch part(unsigned i) const {
    const Count skip = i * nodes;
    return {nodes,        values + skip * kBatchLanes, seen + skip,
            fresh + skip, visits + skip * kBatchLanes, level_sizes + skip};
  }
};

template <class Number>
struct Sweep {
  const Problem& problem;
  const Scratch<Number>& scratch;
  const Batch& batch;
  Node* found;  // shared: the size of the level being found

  const Node first = batch.first;
  const unsigned lane = threadIdx.x % kBatchLanes;
  const unsigned team = threadIdx.x / kBatchLanes;
  const unsigned teams = blockDim.x / kBatchLanes;

  Visit* level = scratch.visits;
  Node size = batch.lanes;
  Node depth = 0;

  __device__ Number& value(Node v) const { return scratch.values[Count{v} * kBatchLanes + lane]; }
  __device__ bool in(Mask lanes) const { return (lanes >> lane & 1) != 0; }
  __device__ Count row_start(Node v) const { return problem.offsets[first + v]; }
  __device__ Node target(Count place) const { return problem.targets[place] - first; }

  __device__ void start() const {
    if (threadIdx.x < batch.lanes) {
      const Node source = batch.source[lane] - first;
      level[lane] = {source, 1U << lane};
      scratch.seen[source] = 1U << lane;
      value(source) = 1.0;
    }
    if (threadIdx.x == 0) *found = 0;
    __syncthreads();
  }

  // Calls take(place, value) along a row, with 0 for a neighbour whose lane is not as wanted.
  template <class Take>
  __device__ void along_row(Visit visit, bool want_seen, Take take) const {
    const Count end = row_start(visit.node + 1);
    for (Count place = row_start(visit.node); place < end; place += kAhead) {
      Number values[kAhead];
#pragma unroll
      for (unsigned i = 0; i < kAhead; ++i) {
        const Node u = target(place + i < end ? place + i : place);
        const bool wanted = in(visit.lanes & (want_seen ? scratch.seen[u] : ~scratch.seen[u]));
        values[i] = wanted ? value(u) : Number{};
      }
#pragma unroll
      for (unsigned i = 0; i < kAhead; ++i) {
        if (place + i < end) take(place + i, values[i]);
      }
    }
  }

  // Here the threads of a team share out a row. The first to bring news to a node lists it.
  __device__ bool find_level() {
    for (Node i = team; i < size; i += teams) {
      const auto [v, lanes] = level[i];
      const Count end = row_start(v + 1);
      for (Count place = row_start(v) + lane; place < end; place += kBatchLanes) {
        const Node u = target(place);
        const Mask arriving = lanes & ~scratch.seen[u];
        if (arriving != 0 && atomicOr(&scratch.fresh[u], arriving) == 0)
          level[size + atomicAdd(found, 1)].node = u;
      }
    }
    if (threadIdx.x == 0) scratch.level_sizes[depth] = size;
    __syncthreads();
    if (*found == 0) return false;
    level += size;
    size = *found;
    ++depth;
    return true;
  }

  // Outward: a node's paths are those of its neighbours that were seen before it.
  __device__ void count_paths() const {
    for (Node i = team; i < size; i += teams) {
      const Visit visit{level[i].node, scratch.fresh[level[i].node]};
      Number paths{};
      along_row(visit, true, [&](Count /*place*/, Number more) { paths = paths + more; });
      if (in(visit.lanes)) value(visit.node) = paths;
    }
    __syncthreads();
    for (Node i = threadIdx.x; i < size; i += blockDim.x) {
      const Node v = level[i].node;
      scratch.seen[v] |= level[i].lanes = scratch.fresh[v];
      scratch.fresh[v] = 0;
    }
    if (threadIdx.x == 0) *found = 0;
    __syncthreads();
  }

  // Adds the team's lanes by halves. With no sum, only looks for overflow.
  __device__ void score(Wide* sum, double pairs) const {
    const unsigned mates = 0xffffU << team % 2 * kBatchLanes;
    for (unsigned half = kBatchLanes / 2; half > 0; half /= 2)
      pairs += __shfl_xor_sync(mates, pairs, half);
    if (lane != 0 || pairs == 0) return;
    if (!(pairs < kPairLimit)) {
      atomicOr(problem.overflowed, 1);
    } else if (sum != nullptr) {
      atomic_add(sum, fixed_pairs(pairs));
    }
  }

  // Inward: a node's value becomes the pairs that end at or beyond it, for each path to it. Levels
  // are unseen as they are done, so the unseen neighbours are the ones beyond.
  __device__ void share_out() const {
    for (Node i = team; i < size; i += teams) {
      const auto [v, lanes] = level[i];
      const Number paths = in(lanes) ? value(v) : Number{};
      Number beyond{};
      along_row(level[i], false, [&](Count place, Number more) {
        beyond = beyond + more;
        if (problem.links) score(&problem.sums[place], static_cast<double>(paths * more));
      });
      score(problem.links || depth == 0 ? nullptr : &problem.sums[first + v],
            static_cast<double>(paths * beyond));
      if (in(lanes))
        value(v) = Number(batch.weight[lane] * problem.behind[first + v]) / paths + beyond;
    }
    __syncthreads();
    for (Node i = threadIdx.x; i < size; i += blockDim.x)
      scratch.seen[level[i].node] &= ~level[i].lanes;
    __syncthreads();
  }

  __device__ void run() {
    start();
    while (find_level()) count_paths();
    for (share_out(); depth > 0; share_out()) {
      size = scratch.level_sizes[--depth];
      level -= size;
    }
  }
};

constexpr unsigned kMostThreads = 1024;

// Thread blocks take batches as they come free, since these differ in size.
template <class Number>
__global__ __launch_bounds__(kMostThreads) void sweep_batches(Problem problem,
                                                              Scratch<Number> all) {
  __shared__ Count taken;
  __shared__ Node found;
  const Scratch<Number> scratch = all.part(blockIdx.x);
  while (true) {
    if (threadIdx.x == 0) taken = atomic_add(problem.batches_taken, 1);
    __syncthreads();
    if (taken >= problem.batch_count) return;
    Sweep<Number>{problem, scratch, problem.batches[taken], &found}.run();
  }
}

template <class Number>
std::optional<std::vector<Wide>> sweep_all(const Workers& workers, const Blocks& blocks) {
  const Buffer<Count> offsets(blocks.rows.offsets);
  const Buffer<Node> targets(blocks.rows.targets);
  const Buffer<double> behind(blocks.behind);
  const Buffer<Batch> batches(blocks.batches);
  const auto sums = Buffer<Wide>::zeros(blocks.item_at.size());
  const auto overflowed = Buffer<unsigned>::zeros(1);
  Buffer<Count> batches_taken(1);

  const Count nodes = blocks.largest;
  const auto threads =
      static_cast<unsigned>(std::clamp<Count>(std::bit_ceil(nodes) / 4, 64, kMostThreads));
  int per_multiprocessor = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, sweep_batches<Number>,
                                                      threads, 0));
  const Count resident = per_multiprocessor * attribute(cudaDevAttrMultiProcessorCount);
  const Count part_bytes =
      nodes * (kBatchLanes * (sizeof(Number) + sizeof(Visit)) + 2 * sizeof(Mask) + sizeof(Node));
  const Count parts = std::clamp<Count>(usable_memory() / 10 * 9 / part_bytes, 1,
                                        std::min(resident, batches.size()));
  const Buffer<Number> values(parts * nodes * kBatchLanes);
  const auto seen = Buffer<Mask>::zeros(parts * nodes);
  const auto fresh = Buffer<Mask>::zeros(parts * nodes);
  const Buffer<Visit> visits(parts * nodes * kBatchLanes);
  const Buffer<Node> level_sizes(parts * nodes);

  // A launch lasts about a second at most, so that a stop is noticed.
  const Count per_launch = parts * divide_up(Count{1} << 24, targets.size());
  for (Count done = 0; done < batches.size(); done += per_launch) {
    workers.throw_if_stopped();
    batches_taken.fill_bytes(0);
    launch(sweep_batches<Number>, {dim3(parts), threads},
           Problem{offsets.data(), targets.data(), behind.data(), batches.data() + done,
                   std::min(per_launch, batches.size() - done), blocks.links, sums.data(),
                   batches_taken.data(), overflowed.data()},
           Scratch<Number>{nodes, values.data(), seen.data(), fresh.data(), visits.data(),
                           level_sizes.data()});
    if (overflowed.read(0) != 0) return {};
  }
  return sums.to_host();
}

}  // namespace

std::optional<std::vector<Wide>> sweep_blocks(int device, const Workers& workers,
                                              const Blocks& blocks, bool unbounded) {
  if (blocks.batches.empty()) return std::vector<Wide>(blocks.item_at.size());
  return on_device(device, [&] {
    return unbounded ? sweep_all<Unbounded>(workers, blocks) : sweep_all<double>(workers, blocks);
  });
}

}  // namespace netfray::gpu
