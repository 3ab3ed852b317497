// Brandes's two sweeps. A subgrid of thread blocks owns one batch of sources and runs all its
// levels, so the host hears nothing of them. With many batches a subgrid is one block; with few,
// the subgrids grow until they fill the card. A team of half a warp owns one visit to a node, and a
// thread one lane of it; a visit to a hub takes a whole block. Threads of a level write only that
// level's lanes and read only other levels', so between barriers they do not race.

#include <bit>
#include <cmath>

#include "kernels/betweenness/subgrid.cuh"
#include "kernels/betweenness/sweeps.cuh"
#include "kernels/pace.cuh"
#include "kernels/warp.cuh"

namespace netfray::gpu {
namespace {

using Mask = unsigned;  // a bit for each lane

constexpr unsigned kMostThreads = 512;
constexpr int kAhead = 4;            // values that are asked for before the first is needed
constexpr unsigned kTileBytes = 64;  // of shared memory for each thread

// A copy, counted from the block's first, with the lanes that reach it at one level.
struct Visit {
  Node node;
  Mask lanes;
};

// A place in a batch's visits. Those to hubs are listed from the far end.
struct Listed {
  Count plain;
  Count hubs;
};

enum class Stage : unsigned { between_batches, outward, inward, done };

// Where a subgrid is. A launch may end after any level, and the next goes on from there.
struct Progress {
  Count batch;
  Listed listed;
  Node depth;
  Stage stage;
};

struct Status {
  Tally tally;
  Count batches_taken;
  Headway subgrids;
};

// Scratch for graph blocks of up to `nodes` copies: a part for each subgrid.
template <class Number>
struct Scratch {
  static constexpr Count kNodeBytes =
      kBatchLanes * (sizeof(Number) + sizeof(Visit)) + 2 * sizeof(Mask) + sizeof(Listed);

  Count nodes;
  Number* values;
  Mask* seen;   // all zeros between batches
  Mask* fresh;  // the same; the lanes that arrive at the level being found
  Visit* visits;
  Listed* level_ends;
  Progress* progress;

  __device__ Scratch part(unsigned subgrid) const {
    const Count skip = subgrid * nodes;
    return {nodes,
            values + skip * kBatchLanes,
            seen + skip,
            fresh + skip,
            visits + skip * kBatchLanes,
            level_ends + skip,
            progress + subgrid};
  }
};

template <class Number>
struct Job {
  Sweeps sweeps;
  Scratch<Number> scratch;
  Status* status;
  Count hub_degree;
  float visit_trips;
  Count launch_trips;
};

template <class Number>
struct Sweeper {
  const Subgrid& subgrid;
  const Job<Number>& job;
  Number* tile;  // shared

  const Sweeps& sweeps = job.sweeps;
  const Scratch<Number> scratch = job.scratch.part(subgrid.number());
  Progress& progress = *scratch.progress;
  const unsigned lane = threadIdx.x % kBatchLanes;
  const unsigned team = threadIdx.x / kBatchLanes;

  // Every thread of the subgrid has the same copy of these.
  Stage stage = progress.stage;
  Node depth = progress.depth;
  Node first = 0;
  Listed begin{};  // of the level
  Listed end{};

  double weight = 0;  // of the lane's source
  double pairs = 0;
  double crossings = 0;

  __device__ Number& value(Node v) const { return scratch.values[Count{v} * kBatchLanes + lane]; }
  __device__ bool in(Mask lanes) const { return (lanes >> lane & 1) != 0; }
  __device__ Count row_start(Node v) const { return sweeps.offsets[first + v]; }
  __device__ Node target(Count place) const { return sweeps.targets[place] - first; }
  __device__ Visit& hub(Count i) const {
    return scratch.visits[scratch.nodes * kBatchLanes - 1 - i];
  }

  __device__ Visit& list(Node v) const {
    if (row_start(v + 1) - row_start(v) > job.hub_degree)
      return hub(atomic_add(&progress.listed.hubs, 1));
    return scratch.visits[atomic_add(&progress.listed.plain, 1)];
  }

  // Calls body(visit) from one thread for each visit of the level.
  template <class Body>
  __device__ void each_visit(Body body) const {
    for (Count i = begin.plain + subgrid.thread(); i < end.plain; i += subgrid.threads())
      body(scratch.visits[i]);
    for (Count i = begin.hubs + subgrid.thread(); i < end.hubs; i += subgrid.threads())
      body(hub(i));
    subgrid.sync();
  }

  // Calls body(visit, is_hub) from a team, or for a hub from a block. The two teams of a warp keep
  // in step, so one of them may get a visit that is not there.
  template <class Body>
  __device__ void share_visits(Body body) const {
    for (Count i = begin.hubs + subgrid.block(); i < end.hubs; i += subgrid.blocks)
      body(&hub(i), true);
    const unsigned teams = subgrid.threads() / kBatchLanes;
    for (Count i = begin.plain + subgrid.thread() / kBatchLanes; i - team % 2 < end.plain;
         i += teams)
      body(i < end.plain ? &scratch.visits[i] : nullptr, false);
    subgrid.sync();
  }

  // Calls take(place, value), in order, for the neighbours in a stretch of a row that are on the
  // near side in any of these lanes, or else on the far side. The value is 0 in the other lanes.
  // A team that has fewer neighbours than the other in its warp is given zeros meanwhile.
  template <class Take>
  __device__ void along_row(Count place, Count stop, Mask lanes, bool near, Take take) const {
    for (; __any_sync(kAllLanes, place < stop); place += kBatchLanes) {
      Visit mine{};
      if (place + lane < stop) {
        mine.node = target(place + lane);
        mine.lanes = lanes & (near ? scratch.seen[mine.node] : ~scratch.seen[mine.node]);
      }
      const unsigned both = __ballot_sync(kAllLanes, mine.lanes != 0);
      unsigned wanted = both >> team % 2 * kBatchLanes & 0xffff;
      for (int left = max(__popc(both >> 16), __popc(both << 16)); left > 0; left -= kAhead) {
        Number values[kAhead];
        int from[kAhead];
#pragma unroll
        for (int i = 0; i < kAhead && i < left; ++i) {
          from[i] = __ffs(static_cast<int>(wanted)) - 1;
          wanted &= wanted - 1;
          const Node u = __shfl_sync(kAllLanes, mine.node, from[i], kBatchLanes);
          const Mask those = __shfl_sync(kAllLanes, mine.lanes, from[i], kBatchLanes);
          values[i] = from[i] >= 0 && in(those) ? value(u) : Number{};
        }
#pragma unroll
        for (int i = 0; i < kAhead && i < left; ++i) take(place + from[i], values[i]);
      }
    }
  }

  // The sum of along_row() over a visit's row. A hub's is fetched by all teams, a tile at a time,
  // and added up in order by the first, which alone gets the sum.
  template <class Take>
  __device__ Number row_sum(Visit visit, bool is_hub, bool near, Take take) const {
    const Count start = row_start(visit.node);
    const Count stop = visit.lanes == 0 ? start : row_start(visit.node + 1);
    Number sum{};
    if (!is_hub) {
      along_row(start, stop, visit.lanes, near, [&](Count place, Number term) {
        sum = sum + term;
        take(place, term);
      });
      return sum;
    }
    constexpr unsigned kEach = kTileBytes / sizeof(Number);
    const unsigned tile_places = blockDim.x / kBatchLanes * kEach;
    for (Count tiled = start; tiled < stop; tiled += tile_places) {
      Number* const terms = tile + team * kEach * kBatchLanes + lane;
      for (unsigned i = 0; i < kEach; ++i) terms[i * kBatchLanes] = Number{};
      unsigned fetched = 0;
      const Count mine = tiled + team * kEach;
      along_row(mine, min(mine + kEach, stop), visit.lanes, near, [&](Count place, Number term) {
        terms[fetched++ * kBatchLanes] = term;
        take(place, term);
      });
      if (__syncthreads_or(static_cast<int>(fetched)) == 0) continue;
      if (team == 0) {
#pragma unroll 8
        for (unsigned i = 0; i < tile_places; ++i) sum = sum + terms[i * kBatchLanes];
      }
      __syncthreads();
    }
    return sum;
  }

  __device__ void enter_batch() {
    const BlockSources& batch = sweeps.batches[progress.batch];
    first = batch.first;
    weight = batch.weight[lane];
  }

  __device__ void enter_level() {
    begin = depth == 0 ? Listed{} : scratch.level_ends[depth - 1];
    end = scratch.level_ends[depth];
  }

  // What has been listed since the level before becomes the level, unless it is nothing.
  __device__ bool close_level(Node new_depth) {
    const Listed listed = progress.listed;
    if (listed.plain == end.plain && listed.hubs == end.hubs) return false;
    begin = end;
    end = listed;
    depth = new_depth;
    if (subgrid.thread() == 0) scratch.level_ends[depth] = end;
    return true;
  }

  // Batches go to subgrids as they come free, since they differ in size.
  __device__ bool start_batch() {
    if (subgrid.thread() == 0) {
      progress.batch = atomic_add(&job.status->batches_taken, 1);
      progress.listed = {};
    }
    subgrid.sync();
    if (progress.batch >= sweeps.batch_count) return false;
    enter_batch();
    if (const BlockSources& batch = sweeps.batches[progress.batch];
        subgrid.thread() < batch.lanes) {
      const Node source = batch.source[lane] - first;
      list(source) = {source, 1U << lane};
      scratch.seen[source] = 1U << lane;
      value(source) = 1.0;
    }
    subgrid.sync();
    end = {};
    const bool has_sources = close_level(0);
    subgrid.sync();
    return has_sources;
  }

  // Here a thread owns a neighbour. The first to bring news to a node lists it.
  __device__ bool find_level() {
    share_visits([&](const Visit* visit, bool is_hub) {
      if (visit == nullptr) return;
      const auto [v, lanes] = *visit;
      const Count stop = row_start(v + 1);
      const unsigned stride = is_hub ? blockDim.x : kBatchLanes;
      for (Count place = row_start(v) + (is_hub ? threadIdx.x : lane); place < stop;
           place += stride) {
        const Node u = target(place);
        const Mask arriving = lanes & ~scratch.seen[u];
        if (arriving != 0 && atomicOr(&scratch.fresh[u], arriving) == 0) list(u).node = u;
      }
    });
    return close_level(depth + 1);
  }

  // Outward: a node's paths are those of its neighbours that were seen before it.
  __device__ void count_paths() const {
    share_visits([&](const Visit* listed, bool is_hub) {
      const Visit visit = listed ? Visit{listed->node, scratch.fresh[listed->node]} : Visit{};
      const Number paths = row_sum(visit, is_hub, true, [](Count /*place*/, Number /*term*/) {});
      if (in(visit.lanes) && (!is_hub || team == 0)) value(visit.node) = paths;
    });
    each_visit([&](Visit& visit) {
      const Node v = visit.node;
      scratch.seen[v] |= visit.lanes = scratch.fresh[v];
      scratch.fresh[v] = 0;
    });
  }

  // Adds the team's lanes by halves. With no sum, only looks for overflow.
  __device__ void score(Wide* sum, double through) const {
    through = warp_reduce<kBatchLanes>(through, std::plus<double>());
    if (lane != 0 || through == 0) return;
    if (!(through < kPairLimit)) {
      atomicOr(&job.status->tally.overflowed, 1);
    } else if (sum != nullptr) {
      atomic_add(sum, fixed_pairs(through));
    }
  }

  // Inward: a node's value becomes the pairs that end at or beyond it, for each path to it. Levels
  // are unseen as they are done, so the unseen neighbours are the ones beyond.
  __device__ void share_out() {
    share_visits([&](const Visit* listed, bool is_hub) {
      const Visit visit = listed ? *listed : Visit{};
      const Node v = visit.node;
      const Number paths = in(visit.lanes) ? value(v) : Number{};
      const Number beyond = row_sum(visit, is_hub, false, [&](Count place, Number term) {
        if (sweeps.links) score(sweeps.sums + place, static_cast<double>(paths * term));
      });
      score(sweeps.links || depth == 0 ? nullptr : sweeps.sums + first + v,
            static_cast<double>(paths * beyond));
      if (!in(visit.lanes) || (is_hub && team != 0)) return;
      const double ending = weight * sweeps.behind[first + v];
      value(v) = Number(ending) / paths + beyond;
      pairs += ending;
      crossings += ending * (sweeps.links || depth == 0 ? depth : depth - 1);
    });
    each_visit([&](Visit visit) { scratch.seen[visit.node] &= ~visit.lanes; });
  }

  __device__ void step() {
    if (stage == Stage::between_batches) {
      stage = start_batch() ? Stage::outward : Stage::done;
      if (stage == Stage::done && subgrid.thread() == 0)
        atomic_add(&job.status->subgrids.finished, 1);
    } else if (stage == Stage::inward) {
      share_out();
      if (depth == 0) {
        stage = Stage::between_batches;
      } else {
        --depth;
        enter_level();
      }
    } else if (find_level()) {
      count_paths();
    } else {
      stage = Stage::inward;
      if (subgrid.thread() == 0) atomicMax(&job.status->tally.depth, depth);
    }
  }

  // A level is reckoned to take this many trips to memory, one after another.
  __device__ float level_trips() const {
    constexpr float kAtLeast = 12;
    const auto plain = static_cast<float>(end.plain - begin.plain);
    const auto hubs = static_cast<float>(end.hubs - begin.hubs);
    return kAtLeast +
           (plain * kBatchLanes + hubs * blockDim.x) * job.visit_trips / subgrid.threads();
  }

  __device__ void run() {
    if (stage == Stage::done) return;
    if (stage != Stage::between_batches) {
      enter_batch();
      enter_level();
    }
    for (Count trips = 0; stage != Stage::done && trips < job.launch_trips;
         trips += static_cast<Count>(level_trips()))
      step();
    if (subgrid.thread() == 0) {
      progress.stage = stage;
      progress.depth = depth;
      atomic_add(&job.status->subgrids.runs, 1);
    }
    warp_add(&job.status->tally.pairs, pairs);
    warp_add(&job.status->tally.crossings, crossings);
  }
};

template <class Number>
__global__ __launch_bounds__(kMostThreads, 2) void sweep_batches(Subgrid subgrid, Job<Number> job) {
  extern __shared__ double tile[];
  Sweeper<Number>{subgrid, job, reinterpret_cast<Number*>(tile)}.run();
}

template <class Number>
Tally sweep_with(const Workers& workers, const Sweeps& sweeps, const SweepLimits& limits,
                 const std::function<void()>& fetch) {
  const Count nodes = sweeps.largest;
  const auto threads =
      static_cast<unsigned>(std::clamp<Count>(std::bit_ceil(nodes) / 4, 64, kMostThreads));
  const std::size_t tile_bytes = Count{threads} * kTileBytes;
  const Count resident = resident_blocks(sweep_batches<Number>, threads, tile_bytes);

  // Subgrids are as many as there are batches and memory for, but so large that even a level of all
  // nodes fits a launch.
  const double visit_trips = 4 + sweeps.mean_degree / kAhead;
  const auto widest_level = static_cast<Count>(visit_trips * nodes * kBatchLanes / threads);
  const Count most_blocks = attribute(cudaDevAttrCooperativeLaunch) == 0
                                ? 1
                                : std::min(resident, divide_up(nodes, limits.nodes_per_block));
  const Count least_blocks = std::min(widest_level / limits.launch_trips + 1, most_blocks);
  const Count subgrids =
      std::clamp<Count>(usable_memory() / 10 * 9 / (nodes * Scratch<Number>::kNodeBytes), 1,
                        std::min(resident / least_blocks, sweeps.batch_count));
  const auto blocks = static_cast<unsigned>(std::min(resident / subgrids, most_blocks));

  Arena memory;
  const Count slots = subgrids * nodes;
  Mask* const masks = memory.zeros<Mask>(2 * slots);
  const Subgrid subgrid{blocks, memory.zeros<Count>(subgrids)};
  const Job<Number> job{
      .sweeps = sweeps,
      .scratch = {nodes, memory.array<Number>(slots * kBatchLanes), masks, masks + slots,
                  memory.array<Visit>(slots * kBatchLanes), memory.array<Listed>(slots),
                  memory.zeros<Progress>(subgrids)},
      .status = memory.zeros<Status>(1),
      .hub_degree = limits.hub_degree * static_cast<Count>(1 + sweeps.mean_degree / 32),
      .visit_trips = static_cast<float>(visit_trips),
      .launch_trips = limits.launch_trips};

  Headway seen;
  for (bool is_first = true;; is_first = false) {
    workers.throw_if_stopped();
    launch_subgrids(sweep_batches<Number>, subgrid, {dim3(subgrids * blocks), threads, tile_bytes},
                    job);
    if (is_first) fetch();
    const Status now = read(job.status);
    if (now.tally.overflowed != 0) return now.tally;
    if (seen.update(now.subgrids, subgrids) > 0) continue;
    if (!is_first) {
      fetch();
      wait();
    }
    return now.tally;
  }
}

}  // namespace

void Tally::check(double all_pairs, double sum_of_scores) const {
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-7 * b; };
  if (!near(pairs, all_pairs)) throw GpuFault("betweenness did not reach every pair of nodes");
  if (!near(sum_of_scores, crossings))
    throw GpuFault("betweenness does not add up to the lengths of the paths");
}

Tally sweep(const Workers& workers, const Sweeps& sweeps, bool unbounded, const SweepLimits& limits,
            const std::function<void()>& fetch) {
  return unbounded ? sweep_with<Unbounded>(workers, sweeps, limits, fetch)
                   : sweep_with<double>(workers, sweeps, limits, fetch);
}

}  // namespace netfray::gpu
