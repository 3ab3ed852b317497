#include "kernels/weighted/closeness.hpp"

#include <limits>

#include "backend/weighted/neighbourhoods.hpp"
#include "compute/weighted.hpp"
#include "cpu/weighted.hpp"
#include "kernels/devices.hpp"

namespace netfray::weighted {

std::vector<double> closeness(const Backend& backend, const Parts& parts) {
  if constexpr (gpu::kBuilt) {
    if (backend.gpu_for(Work::weighted))
      return gpu::weighted_closeness(*backend.gpu, backend.workers, parts);
  }
  return cpu::weighted_closeness(backend.workers, parts);
}

std::vector<double> neighbourhood_closeness(const Backend& backend, const Neighbourhoods& around) {
  if constexpr (gpu::kBuilt) {
    const Count nodes = around.rows.nodes();
    const Count arcs = around.rows.targets.size();
    if (backend.gpu_for(Work::weighted) && arcs >= nodes * nodes / 5 &&
        arcs <= std::numeric_limits<Node>::max()) {
      return gpu::weighted_neighbourhood_closeness(*backend.gpu, backend.workers, around.rows,
                                                   around.masses, around.decay);
    }
  }
  return closeness_of_cut_outs(backend, around);
}

}  // namespace netfray::weighted
