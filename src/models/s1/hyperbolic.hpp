#pragma once

#include "io/coordinates.hpp"

namespace netfray::s1 {

/// The SHA-256 of a file's values in netfray's layout, whatever its own and the order of its rows.
/// For a file that netfray wrote, it is that of its bytes.
std::string hash_of_values(io::Coordinates read);

}  // namespace netfray::s1
