#pragma once

#include <string>

#include "netfray/graph.hpp"

namespace netfray {

std::string processor_name();

/// The bytes that each of so many processes on this machine may take.
Count free_host_memory(unsigned processes);

/// The most that this process has held so far, in bytes.
Count peak_memory();

}  // namespace netfray
