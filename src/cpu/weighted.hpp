#pragma once

#include <vector>

#include "compute/weighted.hpp"
#include "netfray/workers.hpp"

namespace netfray::cpu {

std::vector<double> weighted_closeness(const Workers& workers, const weighted::Parts& parts);

}  // namespace netfray::cpu
