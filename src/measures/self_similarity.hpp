#pragma once

// What degree thresholding shows (Serrano, Krioukov and Boguna 2008). A level is one thresholded
// subgraph, counted with its triangles; z is a node's degree there over the mean degree there.

#include <optional>
#include <span>
#include <string_view>

#include "netfray/counts.hpp"
#include "netfray/table.hpp"

namespace netfray {

/// One row for each bin floor(2 log2 z): bin, z, count, cumulative, clustering, neighbour_degree.
Table rescaled_observables(const StepCounts& level);

struct Collapse {
  std::optional<double> score{};  ///< 0 if the levels' c(z) coincide; empty with no triangles
  std::string_view obstacle{};    ///< why the score allows no verdict; empty if it does
  double clustering = 0;          ///< summed over the first level
};

/// Levels ascend; one that repeats the last is passed over.
Collapse collapse(std::span<const StepCounts> levels);

/// Whether a network is more clustered than its randomization, as a low ratio must be to count.
bool beyond_chance(const Collapse& own, const Collapse& randomized);

/// The greatest ratio that is called so.
inline constexpr double kWeaklySelfSimilar = 0.8;

/// From a network's score over its randomization's.
std::string_view verdict(double ratio);

}  // namespace netfray
