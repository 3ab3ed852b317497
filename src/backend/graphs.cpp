#include <limits>

#include "backend/batching.hpp"
#include "kernels/gpu.hpp"

namespace netfray {

const Graph& GraphHandle::host([[maybe_unused]] const Backend& backend) const {
#if NETFRAY_HAS_CUDA
  if (on_host() == nullptr) {
    batched(backend, *this, static_cast<double>(edges()), [&](std::span<const GraphHandle> all) {
      gpu::download(gpu::device_of(*this), backend.workers, all);
      return std::vector<char>(all.size());
    });
  }
#endif
  return *on_host();
}

std::vector<Node> degrees([[maybe_unused]] const Backend& backend, const GraphHandle& graph) {
#if NETFRAY_HAS_CUDA
  if (graph.on_host() == nullptr) {
    return batched(backend, graph, static_cast<double>(graph.edges()),
                   [&](auto all) { return gpu::degrees(gpu::device_of(graph), all); });
  }
#endif
  return degrees(*graph.on_host());
}

GraphHandle same_components(const Backend& backend, const GraphHandle& graph,
                            std::span<const Count> removal_order) {
  check_items(graph.nodes(), removal_order);
#if NETFRAY_HAS_CUDA
  if (graph.on_host() == nullptr && graph.edges() <= std::numeric_limits<Node>::max()) {
    std::vector<Edge> forest = batched(
        backend, gpu::NodeRemovals{graph, removal_order}, static_cast<double>(graph.edges()),
        [&](auto all) { return gpu::lasting_forests(gpu::device_of(graph), all); });
    return GraphHandle(make_graph(graph.nodes(), std::move(forest), backend.workers));
  }
#endif
  graph.host(backend);
  return graph;
}

}  // namespace netfray
