#pragma once

#include "netfray/counts.hpp"

namespace netfray::test {

/// What count() must give for a job, straight from the definitions: each step is built anew and
/// searched from one node at a time. Ignores Request::share.
std::vector<StepCounts> reference_counts(const Job& job, const Request& request);

}  // namespace netfray::test
