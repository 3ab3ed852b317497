// Betweenness with the CPU's bits: the host's own blocks and batches go up, and their sums come
// down.

#include <numeric>

#include "kernels/betweenness/sweeps.cuh"

namespace netfray::gpu {
namespace {

// What Tally::pairs must come to.
double pairs_of(const Blocks& blocks) {
  double pairs = 0;
  double component = 0;
  for (const BlockSources* before = nullptr; const BlockSources& batch : blocks.batches) {
    const auto behind = blocks.behind.begin() + batch.first;
    if (before == nullptr || before->first != batch.first)
      component = std::accumulate(behind, behind + batch.copies, 0.0);
    pairs += component * std::accumulate(batch.weight, batch.weight + batch.lanes, 0.0);
    before = &batch;
  }
  return pairs;
}

}  // namespace

std::optional<std::vector<Wide>> sweep_blocks(int device, const Workers& workers,
                                              const Blocks& blocks, bool unbounded,
                                              const SweepLimits& limits) {
  std::vector<Wide> sums(blocks.item_at.size());
  if (blocks.batches.empty()) return sums;

  // Many small blocks must not decide how few threads a large one gets.
  std::vector<BlockSources> batches = blocks.batches;
  const auto is_small = [&](const BlockSources& batch) {
    return batch.copies <= limits.small_block;
  };
  const Count small = batches.size() - std::ranges::stable_partition(batches, is_small).size();

  Tally all;
  on_device(device, [&] {
    const Buffer<Count> offsets(blocks.rows.offsets);
    const Buffer<Node> targets(blocks.rows.targets);
    const Buffer<double> behind(blocks.behind);
    const Buffer<BlockSources> queue(batches);
    const auto found = Buffer<Wide>::zeros(sums.size());
    all = {};
    for (const auto& [begin, end] : {std::pair{Count{0}, small}, std::pair{small, queue.size()}}) {
      if (begin == end || all.overflowed != 0) continue;
      const BlockSources& largest = *std::ranges::max_element(&batches[begin], batches.data() + end,
                                                              {}, &BlockSources::copies);
      const Count* rows = &blocks.rows.offsets[largest.first];
      const Sweeps sweeps{
          .links = blocks.links,
          .offsets = offsets.data(),
          .targets = targets.data(),
          .behind = behind.data(),
          .batches = queue.data() + begin,
          .sums = found.data(),
          .batch_count = end - begin,
          .largest = largest.copies,
          .mean_degree = static_cast<double>(rows[largest.copies] - rows[0]) / largest.copies};
      const Tally part = sweep(workers, sweeps, unbounded, limits, [&, last = end == queue.size()] {
        if (last) found.download_later(sums);
      });
      all.pairs += part.pairs;
      all.crossings += part.crossings;
      all.overflowed = part.overflowed;
    }
  });
  if (all.overflowed != 0) {
    if (unbounded) throw GpuFault("a path count overflowed that cannot");
    return {};
  }
  double total = 0;
  for (const Wide sum : sums) total += static_cast<double>(sum) * 0x1p-64;
  all.check(pairs_of(blocks), total);
  return sums;
}

}  // namespace netfray::gpu
