#pragma once

#include <optional>
#include <span>

#include "netfray/counts.hpp"

namespace netfray {

/// The exponent of the discrete power law that is likeliest for the degrees from some k on, where k
/// makes the Kolmogorov-Smirnov distance least (Clauset, Shalizi and Newman 2009). A tail has ten
/// nodes or more, of three degrees or more; without one there is no exponent.
std::optional<double> tail_exponent(std::span<const DegreeClass> degrees);

}  // namespace netfray
