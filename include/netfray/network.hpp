#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "netfray/graph.hpp"
#include "netfray/hidden_space.hpp"
#include "netfray/parameters.hpp"

namespace netfray {

/// Something that is known of nodes, as its source spells it. A node with no value is left out.
using Attribute = std::map<Node, std::string>;
using Attributes = std::map<std::string, Attribute, std::less<>>;

/// A graph with what is known about it.
struct Network {
  Graph graph{};
  std::vector<std::string> names{};  ///< all different; empty where nodes go by their numbers
  std::optional<HiddenSpace> hidden{};
  Values facts{};  ///< for the manifest: how a file was read, or what a model worked out
  std::vector<std::string> notes{};  ///< what a user should be told of that, as short phrases
  Attributes attributes{};
  /// The attributes with longitude and latitude, where their own names do not tell.
  List positions{};

  std::string name(Node v) const { return names.empty() ? std::to_string(v) : names[v]; }
};

/// Throws InputError if its parts do not fit each other.
void check_network(const Network& network);

}  // namespace netfray
