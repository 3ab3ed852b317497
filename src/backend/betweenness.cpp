#include "netfray/betweenness.hpp"

#include <algorithm>

#include "cpu/betweenness.hpp"
#include "kernels/betweenness/sweeps.hpp"
#include "kernels/devices.hpp"
#include "orders/blocks.hpp"
#include "orders/ties.hpp"

namespace netfray {
namespace {

std::optional<std::vector<Wide>> sweep_blocks(const Backend& backend, const Blocks& blocks,
                                              bool unbounded) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::betweenness)) return gpu::sweep_blocks(*backend.gpu, backend.workers, blocks, unbounded);
  }
  return cpu::sweep_blocks(backend.workers, blocks, unbounded);
}

}  // namespace

std::vector<double> betweenness(const Backend& backend, const Graph& graph,
                                const BetweennessOptions& options) {
  const Blocks blocks = find_blocks(graph, options, backend.workers);
  std::optional<std::vector<Wide>> sums = sweep_blocks(backend, blocks, false);
  if (!sums) sums = sweep_blocks(backend, blocks, true);

  std::vector<Wide> ordered(blocks.separated.size());
  for (Count item = 0; item < ordered.size(); ++item)
    ordered[item] = Wide{blocks.separated[item]} << 64;
  for (Count place = 0; place < sums->size(); ++place)
    ordered[blocks.item_at[place]] += (*sums)[place];
  std::vector<double> scores(ordered.size());
  std::ranges::transform(ordered, scores.begin(),
                         [](Wide pairs) { return static_cast<double>(pairs) * 0x1p-65; });
  level_ties(scores, backend.workers);
  return scores;
}

double betweenness_cpu_seconds(Node nodes, Count edges, const BetweennessOptions& options) {
  const double sources = options.sources == 0 ? nodes : std::min(nodes, options.sources);
  const double cache_misses = std::clamp(nodes / 5e4, 1.0, 5.0);
  return (2e-7 + (options.links ? 6e-9 : 4e-9) * sources) * cache_misses *
         static_cast<double>(nodes + edges);
}

}  // namespace netfray
