#pragma once

// What must hold of any right answer. Every result of a GPU is checked, and these throw GpuFault.

#include <optional>
#include <span>

#include "netfray/counts.hpp"

namespace netfray {

/// `joined_pairs` is the sum of n (n - 1) over the components, if it is known. The request has its
/// implied flags set.
void verify_counts(const StepCounts& step, const Request& request,
                   std::optional<Count> joined_pairs);

/// Of sums of closeness.
void verify_not_negative(std::span<const double> sums);

}  // namespace netfray
