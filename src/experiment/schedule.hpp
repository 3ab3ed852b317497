#pragma once

// Who does which unit, and which run side by side. Units go by their positions in Plan::units.

#include <span>
#include <vector>

#include "experiment/resources.hpp"

namespace netfray {

struct RankUnits {
  std::vector<std::size_t> joint{};  ///< every rank takes part in each, in this order
  std::vector<std::size_t> own{};
};

/// A unit that is more than one rank's fair share is joint. The rest are dealt out, longest first.
RankUnits share_out(const Plan& plan, std::span<const std::size_t> units, const Team& team);

/// Cuts ascending units into rounds of about a thousand realizations, so that the schedule of one
/// takes little memory however many there are.
std::vector<std::vector<std::size_t>> in_rounds(const Plan& plan,
                                                std::span<const std::size_t> units);

/// Units that share one drawn network.
using Draw = std::vector<std::size_t>;

/// Takes ascending units.
std::vector<Draw> by_draw(const Plan& plan, std::span<const std::size_t> units);

/// Draws whose calls to a GPU share launches. On the CPU, each draw is a batch.
struct DrawBatch {
  std::vector<Draw> draws{};
  std::size_t units_at_once = 0;
};

/// Batches of about one size, so many of which fit in memory side by side.
struct Wave {
  std::vector<DrawBatch> batches{};
  std::size_t at_once = 1;
};

/// Smaller networks come first, so that the process's peak of memory, when a unit ends, tells of
/// networks of that unit's size.
std::vector<Wave> in_waves(const Plan& plan, std::vector<Draw> draws, const Resources& resources);

}  // namespace netfray
