#pragma once

#include <stdexcept>

namespace netfray {

/// The user's file, config or call is wrong. The message gives the place, the cause and what would
/// be right. The program exits with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A GPU reported an error, had no room, or gave an answer that cannot be right. The CPU can still
/// do the work.
struct GpuFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Work ended early because Workers::stop() was called.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace netfray
