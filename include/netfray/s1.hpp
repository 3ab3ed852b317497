#pragma once

// The S1 model of Serrano, Krioukov and Boguna, PRL 100, 078701 (2008), stage by stage, and its
// theory. find_model("s1") draws a whole network. Its facts hold alpha or beta, dimension, mu,
// kappa0, sampler and expected_mean_degree; then gamma, mean_degree and cutoff, or a coordinates
// file's sha256.

#include <filesystem>
#include <vector>

#include "netfray/backend.hpp"
#include "netfray/held_network.hpp"
#include "netfray/seed.hpp"

namespace netfray {

/// Hidden degrees, places and mu, from values resolved against the parameters of "s1". Nodes drawn
/// on a circle are numbered by ascending angle.
HiddenSpace draw_hidden_space(const Values& values, const Seed& seed, const Workers& workers);

/// Both draw the same ensemble, but a different graph for one seed.
enum class Sampler {
  pairs,  ///< looks at every pair
  linear  ///< in time linear in nodes plus edges; on a circle only
};

/// Links each pair independently. The graph is the same on every back end.
Graph link_nodes(const HiddenSpace& space, Sampler sampler, const Seed& seed,
                 const Backend& backend);

/// The same, left where it was drawn.
GraphHandle hold_links(const HiddenSpace& space, Sampler sampler, const Seed& seed,
                       const Backend& backend);

/// Radial coordinates in hyperbolic space of curvature -1. A large hub's may be negative.
std::vector<double> hyperbolic_radii(const HiddenSpace& space);

/// Writes Network::hidden, all or nothing, in the layout of Mercator's .inf_coord files, which the
/// key "coordinates" reads. Throws InputError if the network has no hidden space.
void write_coordinates(const Network& network, const std::filesystem::path& file);

/// P(k) in an infinite network with no cut-off.
double s1_degree_probability(double gamma, double mean_degree, Count k);

/// The mean degree, in such a network, of the subgraph of the nodes above a hidden degree.
double s1_internal_degree(double gamma, double mean_degree, double kappa_over_kappa0);

/// The links whose length along the circle, of circumference N, is from `from` up to `to`.
struct LinkLengthBin {
  double from = 0;
  double to = 0;
  Count links = 0;
  double expected = 0;  ///< given the hidden degrees, with uniform angles
};

/// Two bins to a doubling, which depend on N alone. The first is from 0 to 1/64, and the last ends
/// at N / 2. Throws InputError unless the network lies on a circle.
std::vector<LinkLengthBin> link_lengths(const HeldNetwork& network, const Backend& backend);

}  // namespace netfray
