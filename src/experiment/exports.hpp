#pragma once

// The files that analyses write beside their tables, such as a reinforced network.

#include "experiment/records.hpp"
#include "netfray/experiment.hpp"

namespace netfray {

/// For before any work. Throws InputError if writing one would lose anything.
void check_exports(const Config& config, const Plan& plan, const RunOptions& options);

/// Each is that of the first realization.
void write_exports(const Plan& plan, const Records& records, const Workers& workers,
                   const RunOptions& options);

}  // namespace netfray
