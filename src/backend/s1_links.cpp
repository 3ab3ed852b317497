#include "backend/s1_links.hpp"

#include <mutex>

#include "backend/batching.hpp"
#include "cpu/cpu.hpp"
#include "kernels/gpu.hpp"

namespace netfray {

template <class Setup>
GraphHandle sample_links(const Backend& backend, const HiddenSpace& space, Stream stream,
                         [[maybe_unused]] const std::function<double()>& expected_links) {
  const Workers& workers = backend.workers;
  const Setup setup(space, stream, workers);
#if NETFRAY_HAS_CUDA
  if (const std::optional<int> gpu = backend.gpu_for(Work::sampling)) {
    const Count expected = expected_links();
    return batched(
        backend, gpu::S1Draw<Setup>{&setup, expected}, static_cast<double>(expected),
        [&](auto draws) { return gpu::s1_graphs(*gpu, workers, draws); },
        std::to_string(space.connection.dimension));
  }
#endif
  return GraphHandle(Graph{static_cast<Node>(space.kappa.size()), cpu::s1_edges(workers, setup)});
}

template GraphHandle sample_links<s1::PairSetup>(const Backend&, const HiddenSpace&, Stream,
                                                 const std::function<double()>&);
template GraphHandle sample_links<s1::LinearSetup>(const Backend&, const HiddenSpace&, Stream,
                                                   const std::function<double()>&);

std::vector<Count> links_by_length([[maybe_unused]] const Backend& backend,
                                   const GraphHandle& graph, std::span<const Count> angles,
                                   std::span<const double> starts) {
#if NETFRAY_HAS_CUDA
  if (graph.on_host() == nullptr) {
    return batched(backend, gpu::LengthBands{graph, angles, starts},
                   static_cast<double>(graph.edges()),
                   [&](auto all) { return gpu::links_by_length(gpu::device_of(graph), all); });
  }
#endif
  const std::span<const Edge> edges = graph.on_host()->edges;
  std::vector<Count> total(starts.size());
  std::mutex mutex;
  backend.workers.for_ranges(edges.size(), 1 << 16, [&](Count begin, Count end) {
    std::vector<Count> links(starts.size());
    for (const auto [u, v] : edges.subspan(begin, end - begin)) {
      const double length = s1::length(angles[u], angles[v], angles.size());
      ++links[std::ranges::upper_bound(starts, length) - starts.begin() - 1];
    }
    const std::scoped_lock lock(mutex);
    std::ranges::transform(total, links, total.begin(), std::plus());
  });
  return total;
}

}  // namespace netfray
