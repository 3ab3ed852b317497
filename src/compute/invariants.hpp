#pragma once

// What must hold of any right answer. Every result of a GPU is checked, and these throw GpuFault.

#include <optional>
#include <span>

#include "compute/paths.hpp"

namespace netfray {

/// `joined_pairs` is the sum of n (n - 1) over the components, if it is known. The request has its
/// implied flags set.
void verify_counts(const StepCounts& step, const Request& request,
                   std::optional<Count> joined_pairs);

void verify_reach(std::span<const paths::Reach> sums);
void verify_reach(const paths::Digraph& graph, std::span<const SourceSums> sums);
void verify_not_negative(std::span<const double> sums);

}  // namespace netfray
