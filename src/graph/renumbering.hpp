#pragma once

#include <span>

#include "netfray/network.hpp"

namespace netfray {

inline constexpr Node kLeftOut = ~Node{0};

/// A network of so many nodes, in which each node has a new number, or is left out with its links
/// and trips. It keeps the names that it had, and has no hidden space.
Network renumbered(Network network, std::span<const Node> numbers, Node nodes);

}  // namespace netfray
