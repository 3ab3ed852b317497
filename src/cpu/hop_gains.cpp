#include "cpu/cpu.hpp"

namespace netfray::cpu {

paths::HopGains hop_gains(const Workers& workers, const paths::HopTable& table) {
  return [workers, table](const paths::Tails& tails) {
    std::vector<double> sums(tails.sources.size());
    // Tails that go together find each tile in the cache.
    const Count together = std::clamp<Count>(tails.size(table) / workers.threads() / 2, 1, 8);
    workers.for_ranges(tails.size(table), together, [&](std::size_t begin, std::size_t end) {
      std::vector<Node> counts(table.cells());
      std::vector<double> gains(table.cells());
      for (Count tile = 0; tile < table.tile_count(); ++tile) {
        workers.throw_if_stopped();
        for (Count tail = begin; tail < end; ++tail) {
          paths::find_target_gains<paths::kTileTargets>(table, tails, tail, tile, 0, counts.data(),
                                                        gains.data());
          for (Node head = 0; head < table.nodes; ++head)
            sums[tail * table.nodes + head] += paths::tile_gain(table, tile, head, gains.data());
        }
      }
    });
    return sums;
  };
}

}  // namespace netfray::cpu
