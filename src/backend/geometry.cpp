// Sends each question about a hidden circle to its back end.

#include "backend/batching.hpp"
#include "cpu/cpu.hpp"
#include "kernels/gpu.hpp"

namespace netfray::circle {

std::vector<double> best_places(const Backend& backend, const Field& field,
                                std::span<const Node> nodes, Stream stream) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::sampling) && !nodes.empty())
      return gpu::best_places(*backend.gpu, field, nodes, stream);
  }
  return cpu::best_places(backend.workers, field, nodes, stream);
}

std::vector<Expected> expectations(const Backend& backend, const Field& field, double error) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::sampling)) return gpu::expectations(*backend.gpu, field, error);
  }
  return cpu::expectations(backend.workers, field, error);
}

std::vector<Arrivals> route(const Backend& backend, const RouteCall& call) {
#if NETFRAY_HAS_CUDA
  if (const std::optional<int> gpu = backend.gpu_for(Work::weighted)) {
    return batched(backend, call, static_cast<double>(call.targets.size() * call.points.size()),
                   [&](auto calls) { return gpu::route(*gpu, backend.workers, calls); });
  }
#endif
  return cpu::route(backend.workers, call);
}

}  // namespace netfray::circle
