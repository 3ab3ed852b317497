#pragma once

#include <optional>
#include <vector>

#include "compute/betweenness.hpp"

namespace netfray::cpu {

/// For each place, the ordered pairs through it in fixed point. Nothing if a path count overflows,
/// which it cannot if `unbounded`.
std::optional<std::vector<Wide>> sweep_blocks(const Workers& workers, const Blocks& blocks,
                                              bool unbounded);

}  // namespace netfray::cpu
