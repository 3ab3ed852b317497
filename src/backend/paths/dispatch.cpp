// Sends each question about paths to its back end.

#include <fmt/format.h>

#include "backend/batching.hpp"
#include "cpu/cpu.hpp"
#include "kernels/gpu.hpp"

namespace netfray::paths {
namespace {

// answer() takes pointers to the graphs of all the calls in a batch, and gives a result for each.
template <class Item, class Answer>
auto with_other_calls(const Backend& backend, std::span<const Item> graphs, Answer answer) {
  return batched(backend, graphs, static_cast<double>(graphs.size()), [&](auto calls) {
    std::vector<const Item*> all;
    for (const std::span<const Item> call : calls) {
      for (const Item& graph : call) all.push_back(&graph);
    }
    auto results = answer(all);
    std::vector<decltype(results)> by_call;
    for (auto next = std::make_move_iterator(results.begin()); const auto call : calls) {
      by_call.emplace_back(next, next + std::ssize(call));
      next += std::ssize(call);
    }
    return by_call;
  });
}

}  // namespace

std::vector<Reach> reach(const Backend& backend, const Parts& parts) {
#if NETFRAY_HAS_CUDA
  if (const std::optional<int> gpu = backend.gpu_for(Work::weighted)) {
    return batched(
        backend, &parts, static_cast<double>(parts.rows.targets.size()),
        [&](auto calls) { return gpu::reach(*gpu, backend.workers, calls); },
        fmt::format("{} {} {}", parts.directed, static_cast<int>(parts.decay),
                    parts.in_giant.empty()));
  }
#endif
  return cpu::reach(backend.workers, parts);
}

std::vector<Reach> reach(const Backend& backend, const SweptReach& asked) {
#if NETFRAY_HAS_CUDA
  if (const std::optional<int> gpu = backend.gpu_for(Work::weighted)) {
    return batched(backend, asked, static_cast<double>(asked.batches.size()),
                   [&](auto calls) { return gpu::reach(*gpu, backend.workers, calls); });
  }
#endif
  return cpu::reach(backend.workers, asked);
}

std::optional<std::vector<Wide>> sum_pairs(const Backend& backend, const SweptPairs& asked,
                                           std::span<const SourceRun> batches) {
#if NETFRAY_HAS_CUDA
  if (const std::optional<int> gpu = backend.gpu_for(Work::betweenness)) {
    return batched(backend, gpu::PairsCall{asked, batches}, static_cast<double>(batches.size()),
                   [&](auto calls) { return gpu::sum_pairs(*gpu, backend.workers, calls); });
  }
#endif
  return cpu::sum_pairs(backend.workers, asked, batches);
}

std::vector<std::vector<SourceSums>> reach(const Backend& backend, std::span<const Digraph> graphs,
                                           const std::function<void(double)>& progress) {
#if NETFRAY_HAS_CUDA
  if (const std::optional<int> gpu = backend.gpu_for(Work::distances))
    return with_other_calls(
        backend, graphs, [&](const auto& all) { return gpu::reach(*gpu, backend.workers, all); });
#endif
  return cpu::reach(backend.workers, graphs, progress);
}

std::vector<std::vector<TieTriangles>> triangles_on_ties(const Backend& backend,
                                                         std::span<const Ties> graphs) {
#if NETFRAY_HAS_CUDA
  if (const std::optional<int> gpu = backend.gpu_for(Work::triangles))
    return with_other_calls(backend, graphs, [&](const auto& all) {
      return gpu::triangles_on_ties(*gpu, backend.workers, all);
    });
#endif
  std::vector<std::vector<TieTriangles>> found(graphs.size());
  backend.workers.for_each(graphs.size(), [&](std::size_t g) {
    found[g] = cpu::triangles_on_ties(backend.workers, graphs[g]);
  });
  return found;
}

std::vector<double> add_trees(const Backend& backend, const TreeCall& call) {
#if NETFRAY_HAS_CUDA
  const Count size = call.graph.nodes + call.graph.arcs;
  if (const std::optional<int> gpu = backend.gpu_for(Work::trees);
      gpu && size <= gpu::kLargestTreeGraph) {
    return batched(
        backend, call, static_cast<double>(size * call.sources.size()),
        [&](auto calls) { return gpu::add_trees(*gpu, backend.workers, calls); },
        std::to_string(static_cast<int>(call.graph.sum)));
  }
#endif
  return cpu::add_trees(backend.workers, call);
}

std::vector<double> straight_closeness(const Backend& backend, const Sites& sites) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::weighted))
      return gpu::straight_closeness(*backend.gpu, backend.workers, sites);
  }
  return cpu::straight_closeness(backend.workers, sites);
}

HopGains hop_gains(const Backend& backend, const HopTable& table) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::distances))
      return gpu::hop_gains(*backend.gpu, backend.workers, table);
  }
  return cpu::hop_gains(backend.workers, table);
}

}  // namespace netfray::paths
