// The sweeps of compute/hierarchy_sweeps.hpp. A warp owns a batch, and a lane one source. All lanes
// take the same steps, so each load of scratch is one row of 32 doubles.

#include "compute/hierarchy_sweeps.hpp"
#include "compute/invariants.hpp"
#include "kernels/gpu.hpp"
#include "kernels/pace.cuh"
#include "kernels/warp.cuh"

namespace netfray::gpu {
namespace {

static_assert(paths::kSweptSources == kWarp);

struct WarpTeam {
  using Value = double;
  static constexpr Count kStride = kWarp;

  NETFRAY_HOST_DEVICE static double lanes() {
#ifdef __CUDA_ARCH__
    return lane_index();
#else
    return 0;
#endif
  }
  NETFRAY_HOST_DEVICE static double sum(double term) {
#ifdef __CUDA_ARCH__
    term = warp_reduce(term, std::plus<double>());
#endif
    return term;
  }
};

using WarpBatch = paths::SweptBatch<WarpTeam>;

// A block is a single warp, so that few batches spread over the device.
struct WarpScratch {
  double* memory;
  Count slots;  // of each warp

  __device__ paths::Slots<WarpTeam> own() const {
    return {memory + blockIdx.x * slots * kWarp + lane_index()};
  }
};

struct ReachOnDevice {
  paths::SweptReach asked;
  paths::Reach* found;
};

struct ReachBatch {
  paths::SourceRun run;
  const ReachOnDevice* question;
};

// A warp owns one batch, and sweeps so many more nodes of its tree, after those that are `done`.
__global__ void sweep_distances(const ReachBatch* batches, WarpScratch scratch, Node done,
                                Node more) {
  const auto [asked, found] = *batches[blockIdx.x].question;
  const WarpBatch batch = WarpBatch::of(batches[blockIdx.x].run);
  const Node all = paths::ReachSums<WarpTeam>::end(asked, batch) - batch.root;
  const Node source = batch.first + lane_index();
  if (done >= all || source >= batch.end) return;
  const auto [closeness, distances, farthest] = found[source];
  paths::ReachSums<WarpTeam> sums{closeness, distances, farthest};
  const Node begin = batch.root + done;
  sums.add(asked, batch, scratch.own(), begin, begin + min(more, all - done));
  const paths::Reach now{sums.closeness, sums.distances, sums.farthest};
  found[source] = more < all - done ? now : finished(asked, source, now);
}

struct PairsOnDevice {
  paths::SweptPairs asked;
  Wide* sums;
};

struct PairsBatch {
  paths::SourceRun run;
  const PairsOnDevice* question;
};

// A warp owns one batch. The place after the last counts the overflows.
__global__ void sweep_pairs(const PairsBatch* batches, WarpScratch scratch) {
  const paths::SweptPairs asked = batches[blockIdx.x].question->asked;
  Wide* const sums = batches[blockIdx.x].question->sums;
  const WarpBatch batch = WarpBatch::of(batches[blockIdx.x].run);
  const Node source = batch.first + lane_index();
  paths::PairSweep<WarpTeam>(asked, batch, source < batch.end ? asked.weights[source] : 0,
                             scratch.own())
      .run([&](Count place, double pairs) {
        if (lane_index() > 0 || pairs == 0) return;
        const bool fits = pairs < kPairLimit;
        atomic_add(sums + (fits ? place : asked.places()), fits ? fixed_pairs(pairs) : 1);
      });
}

template <class T>
std::span<const T> uploaded(std::span<const T> host, Arena& memory) {
  return {memory.copy(host), host.size()};
}

paths::HierarchyView uploaded(const paths::HierarchyView& host, Arena& memory) {
  const auto rows = [&](const paths::ShortcutRows<paths::Borrowed>& some) {
    return paths::ShortcutRows<paths::Borrowed>{uploaded(some.offsets, memory),
                                                uploaded(some.all, memory)};
  };
  const auto up = rows(host.up);
  return {uploaded(host.at, memory), up,
          host.down.offsets.data() == host.up.offsets.data() ? up : rows(host.down), host.height};
}

// Each arc is a load that the next waits for, so a warp is no quicker alone than among this many.
constexpr Count kWarpsPerMultiprocessor = 16;

// Calls start(grid, batches, scratch) for as many batches at a time as fill the device, or fit.
template <class Batch, class Start>
void in_launches(std::span<const Batch> batches, Count slots, Arena& memory, const Start& start) {
  const Count fitting = usable_memory() / 4 * 3 / (slots * kWarp * sizeof(double));
  const Count filling = kWarpsPerMultiprocessor * multiprocessors();
  const Count at_once = std::clamp<Count>(std::min(fitting, filling), 1, batches.size());
  const Batch* const all = memory.copy(batches);
  const WarpScratch scratch{memory.array<double>(at_once * slots * kWarp), slots};
  for (Count first = 0; first < batches.size(); first += at_once)
    start(Grid{dim3(std::min(at_once, batches.size() - first)), kWarp}, all + first, scratch);
}

// The host waits only after about a launch's time of work, to see whether it is to stop.
class Pacer {
 public:
  Pacer(const Workers& workers, double arcs) : workers_(workers), arcs_(arcs) {}

  void queued(double arcs) {
    unawaited_ += arcs;
    if (unawaited_ < arcs_) return;
    wait();
    workers_.throw_if_stopped();
    unawaited_ = 0;
  }

 private:
  const Workers& workers_;
  double arcs_;
  double unawaited_ = 0;
};

Node largest_tree(std::span<const paths::SourceRun> runs) {
  return std::ranges::max(runs, {}, &paths::SourceRun::nodes).nodes;
}

}  // namespace

std::vector<std::vector<paths::Reach>> reach(int device, const Workers& workers,
                                             std::span<const paths::SweptReach> questions,
                                             double launch_seconds) {
  double arcs_per_node = 0;
  Node nodes = 0;
  Count slots = 0;
  for (const auto& [hierarchy, in_giant, pooled, batches] : questions) {
    arcs_per_node = std::max(arcs_per_node, 1 + 1.0 * hierarchy.down.all.size() / in_giant.size());
    nodes = std::max(nodes, largest_tree(batches));
    slots = std::max(slots, paths::DistanceSweep<WarpTeam>::slots(hierarchy));
  }
  const double arcs = kArcsPerSecond * launch_seconds / kWarpsPerMultiprocessor;
  const auto step = static_cast<Node>(std::clamp<double>(arcs / arcs_per_node, 1, nodes));
  std::vector<std::vector<paths::Reach>> sums(questions.size());
  on_device(device, [&] {
    Arena memory;
    Buffer<ReachOnDevice> asked(questions.size());
    std::vector<ReachOnDevice> copies;
    std::vector<ReachBatch> all;
    for (const auto& [hierarchy, in_giant, pooled, batches] : questions) {
      for (const paths::SourceRun run : batches) all.push_back({run, asked.data() + copies.size()});
      copies.push_back({{uploaded(hierarchy, memory), uploaded(in_giant, memory), pooled, {}},
                        memory.zeros<paths::Reach>(in_giant.size())});
    }
    asked.upload(copies);
    Pacer pacer(workers, arcs);
    in_launches<ReachBatch>(all, slots, memory,
                            [&](Grid grid, const ReachBatch* some, WarpScratch scratch) {
                              for (Node done = 0; done < nodes; done += step) {
                                launch(sweep_distances, grid, some, scratch, done, step);
                                pacer.queued(step * arcs_per_node);
                              }
                            });
    for (Count q = 0; q < sums.size(); ++q) {
      sums[q].resize(questions[q].in_giant.size());
      queue_download(sums[q].data(), copies[q].found, sums[q].size() * sizeof(paths::Reach));
    }
    wait();
  });
  for (const std::vector<paths::Reach>& own : sums) verify_reach(own);
  return sums;
}

std::vector<std::optional<std::vector<Wide>>> sum_pairs(int device, const Workers& workers,
                                                        std::span<const PairsCall> calls) {
  Count slots = 0;
  Count places = 0;
  std::vector<std::optional<std::vector<Wide>>> sums;
  for (const auto& [host, runs] : calls) {
    slots = std::max(slots, paths::PairSweep<WarpTeam>::slots(host.hierarchy, largest_tree(runs)));
    places = std::max(places, host.places());
    sums.emplace_back(host.places() + 1);
  }
  on_device(device, [&] {
    Arena memory;
    Buffer<PairsOnDevice> asked(calls.size());
    std::vector<PairsOnDevice> copies;
    std::vector<PairsBatch> all;
    for (const auto& [host, runs] : calls) {
      for (const paths::SourceRun run : runs) all.push_back({run, asked.data() + copies.size()});
      copies.push_back({{uploaded(host.hierarchy, memory), uploaded(host.weights, memory)},
                        memory.zeros<Wide>(host.places() + 1)});
    }
    asked.upload(copies);
    Pacer pacer(workers, kArcsPerSecond / kWarpsPerMultiprocessor);
    in_launches<PairsBatch>(all, slots, memory,
                            [&](Grid grid, const PairsBatch* some, WarpScratch scratch) {
                              launch(sweep_pairs, grid, some, scratch);
                              pacer.queued(3.0 * static_cast<double>(places));
                            });
    for (Count q = 0; q < sums.size(); ++q)
      queue_download(sums[q]->data(), copies[q].sums, sums[q]->size() * sizeof(Wide));
    wait();
  });
  for (std::optional<std::vector<Wide>>& own : sums) {
    const bool overflowed = own->back() > 0;
    own->pop_back();
    if (overflowed) own.reset();
  }
  return sums;
}

}  // namespace netfray::gpu
