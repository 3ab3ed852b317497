// Components whose rows fit in shared memory.

#include <array>

#include "kernels/counts/bits.cuh"
#include "kernels/counts/search.cuh"
#include "kernels/pace.cuh"

namespace netfray::gpu {
namespace {

constexpr unsigned kMostThreads = 1024;
constexpr Count kFixedSharedBytes = 2048;  // the kernel's own variables, and CUDA's

using Short = std::uint16_t;

constexpr Count row_bytes(const ComponentRange& component) {
  return 2 * sizeof(Bits) * component.nodes;
}

// With a copy of the component's CSR in 16-bit numbers.
constexpr Count staged_bytes(const ComponentRange& component) {
  return row_bytes(component) + sizeof(Short) * (component.nodes + 1 + component.arcs);
}

constexpr bool can_stage(const ComponentRange& component, Count room) {
  return component.arcs <= 0xffff && staged_bytes(component) <= room;
}

constexpr Count level_work(const ComponentRange& component) {
  return component.nodes + component.arcs;
}

// No distance is longer than the component.
constexpr double most_batch_work(const ComponentRange& component) {
  return static_cast<double>(level_work(component)) * component.nodes;
}

struct ResidentBatch {
  Node range;
  Node first_source;
};

// Depths are not known ahead, so blocks take batches in turn until a launch has done its work.
struct BatchQueue {
  const ResidentBatch* batches;
  Count* taken;
  Count* work;
  Count most_work;

  // For a whole block. Null if the launch has done enough.
  __device__ const ResidentBatch* take() const {
    __shared__ const ResidentBatch* batch;
    if (threadIdx.x == 0)
      batch = atomic_add(work, 0) <= most_work ? batches + atomic_add(taken, 1) : nullptr;
    __syncthreads();
    return batch;
  }
};

// Counts pairs by distance.
struct ResidentPairTally {
  using Shared = SourceLeaves<1>;
  Shared& shared;
  Count* pairs;
  const Node* leaves;  // null if the component has none
  PairCounts counts{};

  __device__ ResidentPairTally(Shared& memory, LayoutView graph, const ComponentRange& component,
                               Node first_source, Node sources, SearchSums results)
      : shared(memory),
        pairs(results.pairs + component.slot),
        leaves(component.size > component.nodes ? graph.leaves : nullptr) {
    if (leaves != nullptr && threadIdx.x < sources)
      shared.record(threadIdx.x, leaves[graph.order[first_source + threadIdx.x]]);
  }
  __device__ void add(Node v, Bits arrived) {
    counts.add(arrived, leaves != nullptr ? leaves[v] : 0, shared, 0);
  }
  __device__ void end_level(Node level) { counts.end_level(pairs + level); }
  __device__ void end_search(Node level) { counts.end_all(pairs + level); }
};

// Keeps sums for each source, which the thread of that number owns.
struct ResidentSourceTally {
  struct Shared {
    Node found[kBits];
  };
  Shared& shared;
  SourceSums* own;

  __device__ ResidentSourceTally(Shared& memory, LayoutView /*graph*/,
                                 const ComponentRange& component, Node first_source, Node sources,
                                 SearchSums results)
      : shared(memory),
        own(threadIdx.x < sources ? results.sums + component.slot + first_source + threadIdx.x
                                  : nullptr) {}
  __device__ void add(Node /*v*/, Bits arrived) {
    each_set_bit(arrived, [&](unsigned bit) { atomicAdd(shared.found + bit, 1); });
  }
  __device__ void end_level(Node level) {
    __syncthreads();
    if (own == nullptr) return;
    add_level(*own, level, shared.found[threadIdx.x]);
    shared.found[threadIdx.x] = 0;
  }
  __device__ void end_search(Node /*level*/) {}
};

// Each level ORs the rows of a node's neighbours into its next row. A warp owns a wide node and a
// thread any other. The first level is pushed from the sources instead, since they are few.
// Returns the number of levels.
template <class Tally, class Offset, class Target>
__device__ Node run_levels(const ComponentRange& component, const Offset* offsets,
                           const Target* targets, const Node* source, Node sources, Bits* now,
                           Tally& tally) {
  const Node nodes = component.nodes;
  const Node wide = component.wide;
  const unsigned warps = blockDim.x / kWarp;
  Bits* next = now + nodes;
  bool gained = false;
  const auto settle = [&](Node v, Bits before, Bits after) {
    next[v] = after;
    const Bits arrived = after & ~before;
    if (!any_set(arrived)) return;
    gained = true;
    tally.add(v, arrived);
  };

  if (threadIdx.x < sources) set_bit(now + source[threadIdx.x], threadIdx.x);
  constexpr unsigned kPushers = 8;  // threads to a source
  for (unsigned s = threadIdx.x / kPushers; s < sources; s += blockDim.x / kPushers) {
    const Count end = offsets[source[s] + 1];
    for (Count a = offsets[source[s]] + threadIdx.x % kPushers; a < end; a += kPushers)
      set_bit(next + targets[a], s);
  }
  __syncthreads();
  for (Node v = threadIdx.x; v < nodes; v += blockDim.x) settle(v, now[v], now[v] | next[v]);
  tally.end_level(1);

  Node level = 2;
  for (; __syncthreads_or(gained) != 0; ++level) {
    gained = false;
    next = std::exchange(now, next);
    const auto gather = [&](Node v, Bits row, unsigned first, unsigned stride) {
      const Target* const target = targets + offsets[v];
      const auto degree = static_cast<unsigned>(offsets[v + 1] - offsets[v]);
#pragma unroll 2
      for (unsigned k = first; k < degree; k += stride) row = row | now[target[k]];
      return row;
    };
    // The last warps take the wide nodes, since the first get the longest of the other rows.
    for (Node v = warps - 1 - warp_index(); v < wide; v += warps) {
      const Bits row = now[v];
      const Bits after = all_set(row) ? row : team_or<kWarp>(gather(v, row, lane_index(), kWarp));
      if (lane_index() == 0) settle(v, row, after);
    }
    for (Node v = wide + threadIdx.x; v < nodes; v += blockDim.x) {
      const Bits row = now[v];
      settle(v, row, all_set(row) ? row : gather(v, row, 0, 1));
    }
    tally.end_level(level);
  }
  tally.end_search(level);
  return level;
}

// A block owns a batch of 128 sources, through all its levels.
template <class Tally>
__global__ void __launch_bounds__(kMostThreads)
    search_batches(LayoutView all, const SourceRange* ranges, BatchQueue queue, Count room,
                   SearchSums results) {
  extern __shared__ Bits memory[];
  __shared__ typename Tally::Shared shared;
  const ResidentBatch* const taken = queue.take();
  if (taken == nullptr) return;
  const ResidentBatch batch = *taken;
  const ComponentRange component = ranges[batch.range].component;
  const LayoutView graph = all.of(component);
  const Node sources = min(ranges[batch.range].end - batch.first_source, kBits);
  const Node* const source = graph.order + batch.first_source;

  for (unsigned i = threadIdx.x; i < sizeof(shared) / sizeof(unsigned); i += blockDim.x)
    reinterpret_cast<unsigned*>(&shared)[i] = 0;
  const Bits blank = bits_from(static_cast<int>(sources));
  for (Node v = threadIdx.x; v < 2 * component.nodes; v += blockDim.x) memory[v] = blank;
  auto* const offsets = reinterpret_cast<Short*>(memory + Count{2} * component.nodes);
  Short* const targets = offsets + component.nodes + 1;
  const bool staged = can_stage(component, room);
  if (staged) {
    const Count first = graph.offsets[0];
    const auto arcs = static_cast<unsigned>(component.arcs);
#pragma unroll 4
    for (Node v = threadIdx.x; v <= component.nodes; v += blockDim.x)
      offsets[v] = graph.offsets[v] - first;
#pragma unroll 8
    for (unsigned a = threadIdx.x; a < arcs; a += blockDim.x) targets[a] = graph.targets[first + a];
  }
  __syncthreads();

  Tally tally(shared, graph, component, batch.first_source, sources, results);
  const Node levels =
      staged ? run_levels(component, offsets, targets, source, sources, memory, tally)
             : run_levels(component, graph.offsets, graph.targets, source, sources, memory, tally);
  if (threadIdx.x == 0) atomic_add(queue.work, levels * level_work(component));
}

}  // namespace

Count resident_room(const Limits& limits) {
  return std::min(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - kFixedSharedBytes,
                  limits.shared_bytes);
}

bool can_reside(const ComponentRange& component, Count room, const Limits& limits) {
  return row_bytes(component) <= room &&
         most_batch_work(component) <= kSharedArcsPerSecond * limits.launch_seconds;
}

void search_resident(LayoutView graph, std::span<const SourceRange> ranges, SearchSums results,
                     const CountContext& context) {
  if (ranges.empty()) return;
  const Count room = resident_room(context.limits);
  // Components of which 2, 4 or 8 fit in a multiprocessor get blocks that much smaller.
  struct SizeClass {
    std::vector<ResidentBatch> batches{};
    Count bytes = 0;
    double most_work = 0;
  };
  std::array<SizeClass, 4> classes;
  for (Node r = 0; r < ranges.size(); ++r) {
    const ComponentRange& component = ranges[r].component;
    const Count bytes = can_stage(component, room) ? staged_bytes(component) : row_bytes(component);
    std::size_t halvings = 0;
    while (halvings + 1 < classes.size() && (bytes + kFixedSharedBytes) << (halvings + 1) <= room)
      ++halvings;
    SizeClass& chosen = classes.at(halvings);
    chosen.bytes = std::max(chosen.bytes, bytes);
    for (Node first = ranges[r].begin; first < ranges[r].end; first += kBits) {
      chosen.batches.push_back({r, first});
      chosen.most_work += most_batch_work(component);
    }
  }

  const auto kernel = results.pairs != nullptr ? search_batches<ResidentPairTally>
                                               : search_batches<ResidentSourceTally>;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(room)));
  const Buffer<SourceRange> device_ranges(ranges);
  const double launch_work =
      kSharedArcsPerSecond * context.limits.launch_seconds * static_cast<double>(multiprocessors());
  Buffer<Count> counters(2);
  unsigned threads = kMostThreads;
  for (const SizeClass& each : classes) {
    const Buffer<ResidentBatch> batches(each.batches);
    for (Count done = 0; done < batches.size();) {
      context.workers.throw_if_stopped();
      counters.fill_bytes(0);
      const BatchQueue queue{batches.data() + done, counters.data(), counters.data() + 1,
                             static_cast<Count>(launch_work)};
      launch(kernel, {dim3(batches.size() - done), threads, each.bytes}, graph,
             device_ranges.data(), queue, room, results);
      if (each.most_work <= launch_work) break;  // all were taken, with no need to wait and ask
      const Count taken = read(counters.data());
      require_headway(taken > 0);
      done += taken;
    }
    threads /= 2;
  }
}

}  // namespace netfray::gpu
