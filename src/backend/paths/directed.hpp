#pragma once

#include "netfray/counts.hpp"

namespace netfray::paths {

/// count() for one job whose graph is directed. The request has its implied flags set.
std::vector<StepCounts> count_directed(const Backend& backend, const Job& job,
                                       const Request& request);

}  // namespace netfray::paths
