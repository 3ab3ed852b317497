#pragma once

// What mpirun or srun has done to this process, as far as that shows without starting MPI.

#include <string>

namespace netfray::cli {

/// The ranks that this process was started as one of.
unsigned launched_ranks();

/// What to pass to Open MPI if it has bound this rank to far fewer cores than its share; else
/// empty.
std::string binding_advice();

}  // namespace netfray::cli
