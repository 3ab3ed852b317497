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

/// A network's score over the mean score of its randomized copies.
struct SelfSimilarity {
  std::optional<double> randomized{};
  std::optional<double> ratio{};
  std::optional<double> low{};   ///< of the ratio's interval
  std::optional<double> high{};  ///< empty if the mean might be 0
  std::string_view verdict{};
  std::string_view obstacle{};  ///< why there is no verdict
};

inline constexpr std::string_view kUndecided = "undecided";

/// The interval is one of 99%, so that up to five looks at a growing list hold 95% together.
SelfSimilarity judge(const Collapse& own, std::span<const Collapse> randomized);

}  // namespace netfray
