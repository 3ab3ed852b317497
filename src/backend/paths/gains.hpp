#pragma once

// What new links add to the efficiency that a network has over its pairs, or its trips.

#include <memory>

#include "compute/hop_gains.hpp"
#include "netfray/declaration.hpp"
#include "netfray/io.hpp"
#include "netfray/journal.hpp"

namespace netfray::paths {

/// Of each link alone, along any kind of path. A link's digits do not depend on the others.
std::vector<double> link_gains(const Backend& backend, const Graph& graph,
                               std::span<const NewLink> links, const Journal& journal = {});

/// Roughly, on one thread, for so many links.
double link_gain_seconds(const Outline& outline, double links);

/// The most that it holds of the trees beyond the links.
Count link_gain_bytes(const Outline& outline);

/// The same for every link at once, in hops and without a demand, from a table of all distances.
class AllHopGains {
 public:
  AllHopGains(const Backend& backend, const Graph& graph);

  /// For each set of nodes, and then by head: the gain of a link from the set, were it one node.
  /// None of its members would gain more.
  std::vector<double> from(std::span<const std::span<const Node>> sets) const;

  static bool suits(const Outline& outline) {
    return !outline.weighted && outline.origins == 0 && outline.nodes <= kLargestHopTable;
  }
  static Count bytes(const Outline& outline) {
    return sizeof(Hops) * (outline.nodes + kTileTargets) * outline.nodes;
  }
  /// Roughly, on one thread, for one set.
  static double seconds(const Outline& outline);

 private:
  std::vector<Hops> tiles_;
  std::vector<double> steps_;
  HopTable table_{};
  HopGains gains_;
  double per_pair_;
};

}  // namespace netfray::paths
