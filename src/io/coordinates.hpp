#pragma once

// Mercator's .inf_coord files, and those of D-Mercator for spheres.

#include <string>
#include <vector>

#include "io/input.hpp"
#include "netfray/network.hpp"

namespace netfray::io {

struct Coordinates {
  HiddenSpace space{};               ///< of its connection, only the dimension is set
  std::vector<std::string> names{};  ///< ordered as those of any network file
  Values header{};                   ///< those of alpha, beta and mu that the comments give
  std::string sha256{};
  std::vector<Direction> given{};  ///< each node's theta or position, to the digit as written

  std::string name(Node v) const { return names.empty() ? std::to_string(v) : names[v]; }
};

/// Throws InputError, naming the file and the line.
Coordinates read_coordinates(const Input& input);

/// The fact of a network that was given its coordinates.
inline constexpr const char* kCoordinatesHash = "coordinates_sha256";

/// The network with the nodes of a coordinates file, whose number is the size of its space. Throws
/// InputError if the file is not this network's.
Network with_hidden_space(const Input& input, Network network);

}  // namespace netfray::io
