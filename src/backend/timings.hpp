#pragma once

// How fast this machine's CPU and GPU were, when each kind of work was last timed on them.

#include <optional>

#include "netfray/backend.hpp"

namespace netfray {

std::optional<Timings> stored_timings(const Gpu& gpu);

/// Those of every GPU that has been timed, which can be read without loading the driver.
std::vector<Timings> stored_timings();

}  // namespace netfray
