#include "backend/betweenness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "backend/paths/trees.hpp"
#include "compute/ties.hpp"
#include "cpu/cpu.hpp"
#include "kernels/gpu.hpp"

namespace netfray {
namespace {

// Whether a device ranks what is left after one removal as the CPU does.
bool leaders_match(int device, const Workers& workers, const Graph& graph, bool links) {
  const Count removed[] = {1};
  const Component component = components_without(graph, links, removed, workers).front();
  const std::vector<double> scores = betweenness({workers}, component.graph, {.links = links});
  const gpu::LeaderSearch search =
      hold_for_attack({workers, device}, GraphHandle::borrow(graph), links, gpu::kTinySweepLimits);
  const std::optional<gpu::Leaders> leaders = search(component, removed, scores.size());
  if (!leaders) return false;
  for (Count i = 0; i < scores.size(); ++i) {
    const Count place =
        std::ranges::find(leaders->items, component.items[i]) - leaders->items.begin();
    if (place == scores.size() ||
        std::abs(leaders->scores[place] - scores[i]) > kTieTolerance * scores[i])
      return false;
  }
  return true;
}

std::vector<double> block_betweenness(const Backend& backend, const Graph& graph,
                                      const BetweennessOptions& options) {
  const Workers& workers = backend.workers;
  const std::optional<int> device = backend.gpu_for(Work::betweenness);
  const Blocks blocks = find_blocks(graph, options, workers);
  std::optional<std::vector<Wide>> sums = sweep_blocks_on(device, workers, blocks, false);
  if (!sums) sums = sweep_blocks_on(device, workers, blocks, true);

  std::vector<Wide> ordered(blocks.separated.size());
  for (Count item = 0; item < ordered.size(); ++item)
    ordered[item] = Wide{blocks.separated[item]} << 64;
  for (Count place = 0; place < sums->size(); ++place)
    ordered[blocks.item_at[place]] += (*sums)[place];
  std::vector<double> scores(ordered.size());
  std::ranges::transform(ordered, scores.begin(),
                         [](Wide pairs) { return static_cast<double>(pairs) * 0x1p-65; });
  return scores;
}

}  // namespace

std::optional<std::vector<Wide>> sweep_blocks_on(std::optional<int> device, const Workers& workers,
                                                 const Blocks& blocks, bool unbounded,
                                                 const gpu::SweepLimits& limits) {
  if constexpr (gpu::kBuilt) {
    if (device) return gpu::sweep_blocks(*device, workers, blocks, unbounded, limits);
  }
  return cpu::sweep_blocks(workers, blocks, unbounded);
}

std::vector<double> betweenness(const Backend& backend, const Graph& graph,
                                const BetweennessOptions& options) {
  check_graph(graph);
  std::vector<double> scores =
      (graph.plain() ? block_betweenness : paths::tree_betweenness)(backend, graph, options);
  level_ties(scores, backend.workers);
  return scores;
}

gpu::LeaderSearch hold_for_attack(const Backend& backend, const GraphHandle& graph, bool links,
                                  const gpu::SweepLimits& limits) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::betweenness) && !graph.weighted() && !graph.directed() &&
        graph.edges() <= std::numeric_limits<Node>::max())
      return gpu::hold_for_attack(*backend.gpu, backend.workers, graph, links, limits);
  }
  return {};
}

bool betweenness_matches_cpu(int device, const Workers& workers) {
  // A ring with a hub for half its nodes, a triangle and a tail.
  std::vector<Edge> edges{{3, 14}, {3, 15}, {14, 15}, {5, 16}, {16, 17}};
  for (Node v = 0; v < 13; ++v) edges.push_back({v, (v + 1) % 13});
  for (Node v = 0; v < 13; v += 2) edges.push_back({v, 13});
  const Graph graph = make_graph(18, edges);
  return std::ranges::all_of(std::array{false, true}, [&](bool links) {
    const Blocks blocks = find_blocks(graph, {.links = links}, workers);
    const bool unbounded = links;  // the attacks try doubles on both
    return sweep_blocks_on(device, workers, blocks, unbounded, gpu::kTinySweepLimits) ==
               cpu::sweep_blocks(workers, blocks, unbounded) &&
           leaders_match(device, workers, graph, links);
  });
}

double betweenness_cpu_seconds(Node nodes, Count edges, const BetweennessOptions& options) {
  const double sources = options.sources == 0 ? nodes : std::min(nodes, options.sources);
  const double cache_misses = std::clamp(nodes / 5e4, 1.0, 5.0);
  return (2e-7 + (options.links ? 6e-9 : 4e-9) * sources) * cache_misses *
         static_cast<double>(nodes + edges);
}

}  // namespace netfray
