#pragma once

#include "netfray/backend.hpp"

namespace netfray {

/// Runs each family of kernels on a tiny graph, through the calls that real work makes. Throws
/// GpuFault at the first answer that is not the CPU's.
void check_against_cpu(int device);

}  // namespace netfray
