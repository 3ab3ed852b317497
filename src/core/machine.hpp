#pragma once

#include <cstdint>

namespace netfray {

/// The bytes that each of so many processes on this machine may take.
std::uint64_t free_host_memory(unsigned processes);

/// The most that this process has held so far, in bytes.
std::uint64_t peak_memory();

}  // namespace netfray
