#include "backend/s1_links.hpp"

#include <mutex>
#include <numeric>

#include "backend/batching.hpp"
#include "core/sort.hpp"
#include "cpu/s1_sampling.hpp"
#include "kernels/devices.hpp"
#include "kernels/graphs.hpp"
#include "kernels/s1/sampling.hpp"
#include "models/s1/expectation.hpp"
#include "netfray/error.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

template <class Setup>
GraphHandle sample(const HiddenSpace& space, Stream stream, const Backend& backend) {
  const Workers& workers = backend.workers;
  const Setup setup(space, stream, workers);
  if constexpr (gpu::kBuilt) {
    if (const std::optional<int> gpu = backend.gpu_for(Work::sampling)) {
      const Count expected = s1::Expectation(space, workers).links(space.connection);
      return batched(
          backend, gpu::S1Draw<Setup>{&setup, expected}, static_cast<double>(expected),
          [&](auto draws) { return gpu::s1_graphs(*gpu, workers, draws); },
          std::to_string(space.connection.dimension));
    }
  }
  return GraphHandle(Graph{static_cast<Node>(space.kappa.size()), cpu::s1_edges(workers, setup)});
}

// For nodes that are not numbered by angle, as a file's are not.
Graph link_in_angle_order(const HiddenSpace& space, const Seed& seed, const Backend& backend) {
  std::vector<Node> order(space.angle.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_key(order, [&](Node v) { return space.angle[v]; }, backend.workers);
  HiddenSpace ordered{.kappa0 = space.kappa0, .connection = space.connection};
  for (const Node v : order) {
    ordered.kappa.push_back(space.kappa[v]);
    ordered.angle.push_back(space.angle[v]);
  }
  Graph graph = link_nodes(ordered, Sampler::linear, seed, backend);
  for (Edge& edge : graph.edges) edge = {order[edge.u], order[edge.v]};
  return make_graph(graph.nodes, std::move(graph.edges), backend.workers);
}

}  // namespace

GraphHandle hold_links(const HiddenSpace& space, Sampler sampler, const Seed& seed,
                       const Backend& backend) {
  if (space.kappa.empty()) return GraphHandle(Graph{});
  if (sampler == Sampler::pairs)
    return sample<s1::PairSetup>(space, seed.stream(Purpose::s1_pairs), backend);
  if (space.connection.dimension != 1) throw InputError("the linear sampler needs a circle");
  if (!std::ranges::is_sorted(space.angle))
    return GraphHandle(link_in_angle_order(space, seed, backend));
  return sample<s1::LinearSetup>(space, seed.stream(Purpose::s1_linear), backend);
}

Graph link_nodes(const HiddenSpace& space, Sampler sampler, const Seed& seed,
                 const Backend& backend) {
  return hold_links(space, sampler, seed, backend).take(backend);
}

std::vector<Count> links_by_length([[maybe_unused]] const Backend& backend,
                                   const GraphHandle& graph, std::span<const Count> angles,
                                   std::span<const double> starts) {
  if constexpr (gpu::kBuilt) {
    if (graph.on_host() == nullptr) {
      return batched(backend, gpu::LengthBands{graph, angles, starts},
                     static_cast<double>(graph.edges()),
                     [&](auto all) { return gpu::links_by_length(gpu::device_of(graph), all); });
    }
  }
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
