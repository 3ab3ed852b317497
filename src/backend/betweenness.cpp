#include "backend/betweenness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "backend/batching.hpp"
#include "backend/paths/trees.hpp"
#include "compute/rounds.hpp"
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

using PairSums = std::optional<std::vector<Wide>>;

// Adds up what sum(some batches) gives. Nothing if it ever gives nothing.
template <class Batch, class Sum>
PairSums sum_in_rounds(const Backend& backend, const std::vector<Batch>& batches, Count places,
                       double seconds, const Journal& journal, const Sum& sum) {
  PairSums total = std::vector<Wide>(places);
  Rounds{batches.size(), seconds, Rounds::filling(backend, Work::betweenness) / kBatchLanes}.run(
      journal,
      [&](Count begin, Count end) {
        const auto some = std::span(batches).subspan(begin, end - begin);
        return (total ? sum(some) : std::nullopt).value_or(std::vector<Wide>());
      },
      [&](const std::vector<Wide>& part) {
        if (part.empty()) total.reset();
        if (total) std::ranges::transform(*total, part, total->begin(), std::plus());
      });
  return total;
}

// The blocks of several graphs are swept as those of one. If any overflows, all seem to.
std::vector<PairSums> sweep_together(const Backend& backend, std::span<const Blocks* const> all,
                                     bool unbounded) {
  Blocks joined{all.front()->links};
  for (const Blocks* blocks : all.size() > 1 ? all : all.first(0)) joined.append(*blocks);
  const PairSums sums = sweep_blocks_on(backend.gpu, backend.workers,
                                        all.size() > 1 ? joined : *all.front(), unbounded);
  std::vector<PairSums> by_graph(all.size());
  for (Count g = 0, first = 0; sums && g < all.size(); first += all[g++]->item_at.size())
    by_graph[g].emplace(sums->data() + first, sums->data() + first + all[g]->item_at.size());
  return by_graph;
}

PairSums sweep_with_others(const Backend& backend, const Blocks& blocks, bool unbounded) {
  if (!backend.gpu_for(Work::betweenness))
    return cpu::sweep_blocks(backend.workers, blocks, unbounded);
  return batched(
      backend, &blocks, static_cast<double>(blocks.batches.size() * blocks.largest),
      [&](auto all) { return sweep_together(backend, all, unbounded); },
      fmt::format("{} {}", blocks.links, unbounded));
}

PairSums by_elimination(const Backend& backend, const Blocks& blocks, double seconds,
                        const Journal& journal) {
  constexpr Node kLargest = 1 << 18;  // a batch takes half a kilobyte for each node
  if (blocks.largest < paths::kLeastEliminated || blocks.largest > kLargest) return {};
  const double effort = 1.0 * blocks.largest * blocks.rows.nodes();
  std::optional<paths::Elimination> found = paths::eliminate(blocks.rows, effort, backend.workers);
  if (!found) return {};
  const paths::Hierarchy hierarchy(std::move(*found), blocks.rows, {}, false, backend.workers);
  const paths::Elimination& forest = hierarchy.forest();
  std::vector<double> weights;
  weights.reserve(forest.names.size());
  for (const Node copy : forest.names) weights.push_back(blocks.behind[copy]);
  const paths::SweptPairs asked{hierarchy.view(), weights};
  const PairSums swept =
      sum_in_rounds(backend, paths::batches_of(forest.starts, paths::kSweptSources), asked.places(),
                    seconds, journal, [&](auto some) { return sum_pairs(backend, asked, some); });
  if (!swept) return {};
  std::vector<double> ordered(swept->size());
  std::ranges::transform(*swept, ordered.begin(),
                         [](Wide pairs) { return static_cast<double>(pairs) * 0x1p-63; });
  std::vector<Wide> sums;
  for (const double pairs : hierarchy.unpack(ordered, blocks.rows, blocks.links))
    sums.push_back(fixed_pairs(pairs));
  return sums;
}

std::vector<double> block_betweenness(const Backend& backend, const Graph& graph,
                                      const BetweennessOptions& options, const Journal& journal) {
  Blocks blocks = find_blocks(graph, options, backend.workers);
  const double seconds = betweenness_cpu_seconds(outline_of(graph), options);
  const std::vector<BlockSources> batches = std::move(blocks.batches);
  const auto by_searches = [&](bool unbounded) {
    return sum_in_rounds(backend, batches, blocks.item_at.size(), seconds, journal, [&](auto some) {
      blocks.batches.assign(some.begin(), some.end());
      return sweep_with_others(backend, blocks, unbounded);
    });
  };
  const bool exact = options.sources == 0 || options.sources >= blocks.largest;
  PairSums sums = exact ? by_elimination(backend, blocks, seconds, journal) : std::nullopt;
  if (!sums) sums = by_searches(false);
  if (!sums) sums = by_searches(true);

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
                                const BetweennessOptions& options, const Journal& journal) {
  check_graph(graph);
  std::vector<double> scores = (graph.plain() ? block_betweenness : paths::tree_betweenness)(
      backend, graph, options, journal);
  level_ties(scores, backend.workers);
  return scores;
}

gpu::LeaderSearch hold_for_attack(const Backend& backend, const GraphHandle& graph, bool links,
                                  const gpu::SweepLimits& limits) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::betweenness) && graph.plain() &&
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

double betweenness_cpu_seconds(const Outline& outline, const BetweennessOptions& options) {
  if (!outline.plain()) return paths::tree_betweenness_seconds(outline, options.sources);
  const Node nodes = outline.nodes;
  const Count edges = outline.edges;
  const double sources = options.sources == 0 ? nodes : std::min(nodes, options.sources);
  if (outline.thin() && sources == nodes) {
    const double meshing = outline.meshing();
    return (1e-6 + (1.3e-9 + 13e-9 * meshing * std::pow(std::min(meshing, 1.0), 2)) * nodes) *
           nodes;
  }
  const double cache_misses = std::clamp(nodes / 5e4, 1.0, 5.0);
  return (2e-7 + (options.links ? 6e-9 : 4e-9) * sources) * cache_misses *
         static_cast<double>(nodes + edges);
}

}  // namespace netfray
