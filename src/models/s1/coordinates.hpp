#pragma once

// Mercator's .inf_coord files, and those of D-Mercator for spheres.

#include <string>
#include <vector>

#include "io/input.hpp"
#include "netfray/hidden_space.hpp"
#include "netfray/parameters.hpp"

namespace netfray::s1 {

struct Coordinates {
  HiddenSpace space{};               ///< of its connection, only the dimension is set
  std::vector<std::string> names{};  ///< ordered as those of any network file
  Values header{};                   ///< those of alpha, beta and mu that the comments give
  std::string sha256{};
};

/// Throws InputError, naming the file and the line.
Coordinates read_coordinates(const io::Input& input);

}  // namespace netfray::s1
