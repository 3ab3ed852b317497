#pragma once

// A unit's files are named by the positions of its network and analysis. Where growth changes
// those, the saved units take their new names, so that the folder is that of a fresh run.

#include <filesystem>

#include "experiment/identity.hpp"

namespace netfray {

/// Prepares the renamed units and the plan's identity beside the old ones, and changes nothing
/// else.
void stage_renumbering(const std::filesystem::path& folder, const Plan& plan, const Growth& growth);

/// Puts in place what has been staged whole, if anything. After a crash it can be called again.
void finish_renumbering(const std::filesystem::path& folder);

/// Holds the folder's finished results from a renumbering until the grown ones are whole.
inline constexpr const char* kBeforeGrowing = "before-growing";

}  // namespace netfray
