#include <algorithm>

#include "compute/rounds.hpp"
#include "cpu/cpu.hpp"
#include "cpu/losses/blocks.hpp"

namespace netfray::cpu {

std::vector<Wide> hop_losses(const Workers& workers, const Graph& graph, bool links, double seconds,
                             const Journal& journal) {
  std::vector<losses::Block> blocks = losses::split_into_blocks(graph, links, workers);
  std::vector<Wide> inverse(Count{3} * graph.nodes);
  for (Count d = 1; d < inverse.size(); ++d) inverse[d] = fixed_inverse(d);
  std::vector<Wide> lost(item_count(graph, links));
  const losses::Ledger ledger{links, inverse, lost, workers};

  const auto effort = [](const losses::Block& block) {
    return 1.0 * block.part.graph.nodes * block.part.graph.edges.size();
  };
  double all = 0;
  for (const losses::Block& block : blocks) all += effort(block);
  const auto others = std::ranges::stable_partition(blocks, losses::suits_table);
  double done = 0;
  for (const losses::Block& block : std::span(blocks.begin(), others.begin())) {
    const double share = effort(block) / all;
    const Journal part = part_of(journal, done, done + share);
    if (!add_by_table(block, ledger, seconds * share, part))
      add_by_detours({&block, 1}, ledger, seconds * share, part);
    done += share;
  }
  add_by_detours(others, ledger, seconds * (1 - done), part_of(journal, done, 1));
  return lost;
}

}  // namespace netfray::cpu
