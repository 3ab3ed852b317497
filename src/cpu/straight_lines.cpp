#include "cpu/cpu.hpp"

namespace netfray::cpu {

std::vector<double> straight_closeness(const Workers& workers, const paths::Sites& sites) {
  std::vector<double> sums(sites.at.size());
  workers.for_each(sums.size(), [&](std::size_t site) { sums[site] = sites.closeness(site); });
  return sums;
}

}  // namespace netfray::cpu
