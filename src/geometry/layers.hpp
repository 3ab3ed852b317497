#pragma once

#include "netfray/network.hpp"

namespace netfray::circle {

/// The next layer of geometric renormalization (Garcia-Perez, Boguna and Serrano 2018), in which
/// each run of `block` nodes along the circle is one. Its nodes are numbered by angle.
Network next_layer(const Graph& graph, const HiddenSpace& space, Node block,
                   const Workers& workers);

}  // namespace netfray::circle
