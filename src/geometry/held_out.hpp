#pragma once

// How well an embedding predicts links that it never saw.

#include "netfray/network.hpp"
#include "netfray/seed.hpp"

namespace netfray::circle {

/// Takes a share of the edges of a plain graph out of it, at random, and gives them.
std::vector<Edge> hold_out(Graph& graph, double share, Stream stream);

/// The chance that a hidden link outranks a pair that has no link, where a tie counts half.
struct Prediction {
  double by_geometry = 0;
  double by_degrees = 0;  ///< by their product
};

/// Against all such pairs, or in a large graph against a million at random. `hidden` ascends, is
/// not empty, and leaves some pair unlinked.
Prediction predict(const Graph& seen, const HiddenSpace& space, std::span<const Edge> hidden,
                   Stream stream);

}  // namespace netfray::circle
