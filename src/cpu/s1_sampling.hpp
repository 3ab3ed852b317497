#pragma once

#include "compute/s1/linear.hpp"
#include "compute/s1/pairs.hpp"

namespace netfray::cpu {

/// The edges, as Graph wants them.
std::vector<Edge> s1_edges(const Workers& workers, const s1::PairSetup& setup);
std::vector<Edge> s1_edges(const Workers& workers, const s1::LinearSetup& setup);

}  // namespace netfray::cpu
