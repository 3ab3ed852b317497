// The two passes of compute/hop_gains.hpp. A row of the grid has one tail.

#include "compute/invariants.hpp"
#include "kernels/gpu.hpp"
#include "kernels/pace.cuh"

namespace netfray::gpu {
namespace {

using paths::HopTable;
using paths::kTileTargets;

// A thread owns one target, and so a warp one tile, whose rows it reads whole.
__global__ void gain_by_target(HopTable table, paths::Tails tails, Count first_tail, Node* counts,
                               double* gains) {
  const Count tile = thread_index() / kTileTargets;
  if (tile >= table.tile_count()) return;
  const Count own = (blockIdx.y * table.tile_count() + tile) * table.cells();
  paths::find_target_gains<1>(table, tails, first_tail + blockIdx.y, tile,
                              thread_index() % kTileTargets, counts + own, gains + own);
}

// A thread owns one head.
__global__ void gain_by_head(HopTable table, const double* gains, double* sums) {
  const Count head = thread_index();
  if (head >= table.nodes) return;
  double sum = 0;
  for (Count tile = 0; tile < table.tile_count(); ++tile) {
    sum += paths::tile_gain(table, tile, head,
                            gains + (blockIdx.y * table.tile_count() + tile) * table.cells());
  }
  sums[blockIdx.y * Count{table.nodes} + head] = sum;
}

std::vector<double> gains_of_tails(const Workers& workers, const HopTable& table,
                                   const paths::Tails& host) {
  Arena memory;
  const paths::Tails tails{{memory.copy(host.sources), host.sources.size()},
                           {memory.copy(host.starts), host.starts.size()}};
  const Buffer<double> sums(host.sources.size());
  const Count cells = table.tile_count() * table.cells();
  const Count fitting = usable_memory() / 2 / (cells * (sizeof(Node) + sizeof(double)));
  const double lines =
      1.0 * table.tile_count() * (2.0 * table.nodes + 1.0 * table.none * table.none);
  const auto paced = static_cast<Count>(kArcsPerSecond * multiprocessors() / lines);
  const Count all = host.size(table);
  const Count at_once = std::clamp<Count>(std::min(fitting, paced), 1, all);
  Node* const counts = memory.array<Node>(at_once * cells);
  auto* const gains = memory.array<double>(at_once * cells);
  for (Count first = 0; first < all; first += at_once) {
    if (first > 0) wait();
    workers.throw_if_stopped();
    const Grid grid{dim3(divide_up(table.nodes, kBlock), std::min(at_once, all - first))};
    launch(gain_by_target, grid, table, tails, first, counts, gains);
    launch(gain_by_head, grid, table, gains, sums.data() + first * table.nodes);
  }
  return sums.to_host();
}

}  // namespace

paths::HopGains hop_gains(int device, const Workers& workers, const HopTable& host) {
  const auto memory = std::make_shared<Arena>();
  HopTable table = host;
  on_device(device, [&] {
    *memory = {};
    table.tiles = memory->copy(std::span(host.tiles, host.place(0, host.tile_count())));
    table.steps = memory->copy(std::span(host.steps, 2 * Count{host.none} + 1));
  });
  return [device, workers, table, memory](const paths::Tails& tails) {
    std::vector<double> sums =
        on_device(device, [&] { return gains_of_tails(workers, table, tails); });
    verify_not_negative(sums);
    return sums;
  };
}

}  // namespace netfray::gpu
