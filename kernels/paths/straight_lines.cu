#include "kernels/gpu.hpp"
#include "kernels/pace.cuh"

namespace netfray::gpu {
namespace {

// A thread owns one site. Those of a warp read the same other site at each turn.
__global__ void sum_straight_lines(paths::Sites sites, Count first, double* sums) {
  const Count site = first + thread_index();
  if (site < sites.at.size()) sums[site] = sites.closeness(site);
}

}  // namespace

std::vector<double> straight_closeness(int device, const Workers& workers,
                                       const paths::Sites& sites) {
  return on_device(device, [&] {
    const Buffer<Position> at(sites.at);
    const Buffer<double> sums(at.size());
    const auto pairs = static_cast<Count>(kArcsPerSecond) * multiprocessors();
    const Count blocks = pairs / (at.size() + 1) / kBlock + 1;
    for (Count first = 0; first < at.size(); first += blocks * kBlock) {
      if (first > 0) wait();
      workers.throw_if_stopped();
      launch(sum_straight_lines, {dim3(std::min(blocks, divide_up(at.size() - first, kBlock)))},
             paths::Sites{{at.data(), at.size()}, sites.on_globe}, first, sums.data());
    }
    return sums.to_host();
  });
}

}  // namespace netfray::gpu
