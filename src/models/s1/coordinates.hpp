#pragma once

// Mercator's .inf_coord files, and those of D-Mercator for spheres.

#include <functional>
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
  std::vector<Direction> given{};  ///< each node's theta or position, to the digit as written
};

/// Throws InputError, naming the file and the line.
Coordinates read_coordinates(const io::Input& input);

/// Gives `write` the text of a coordinates file. position(v, k) is a node's theta, or on a sphere
/// its component k. Seeds depend on this text, so it must not change.
void write_layout(const HiddenSpace& space, const std::function<std::string(Node)>& name,
                  const std::function<double(Node, int)>& position,
                  const std::function<void(std::string_view)>& write);

/// The SHA-256 of a file's values in that layout, whatever its own and the order of its rows. For a
/// file that netfray wrote, it is that of its bytes.
std::string hash_of_values(Coordinates read);

}  // namespace netfray::s1
