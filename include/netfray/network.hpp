#pragma once

#include <optional>
#include <string>
#include <vector>

#include "netfray/graph.hpp"
#include "netfray/hidden_space.hpp"
#include "netfray/parameters.hpp"

namespace netfray {

/// A graph with what is known about it.
struct Network {
  Graph graph{};
  std::vector<std::string> names{};  ///< all different; empty where nodes go by their numbers
  std::optional<HiddenSpace> hidden{};
  Values facts{};  ///< for the manifest: how a file was read, or what a model worked out
  std::vector<std::string> notes{};  ///< what a user should be told of that, as short phrases

  std::string name(Node v) const { return names.empty() ? std::to_string(v) : names[v]; }
};

/// Throws InputError if its parts do not fit each other.
void check_network(const Network& network);

}  // namespace netfray
