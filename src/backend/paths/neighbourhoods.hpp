#pragma once

// The graphs that each node's neighbours induce, and the triangles that they close.

#include "backend/paths/subgraphs.hpp"
#include "netfray/weighted.hpp"

namespace netfray::paths {

/// Those of one step.
struct Neighbourhoods {
  const Subgraphs& subgraphs;
  Step step;
  const Arcs& rows;
  const Adjacency& members;  ///< the rows themselves, or in a directed graph its ties
  double seconds = 0;        ///< roughly, for the closeness in all of them on one thread
  Journal journal{};
};

/// One thread's scratch for cutting them out.
class Cutter {
 public:
  explicit Cutter(const Neighbourhoods& all) : all_(all), place_(all.rows.nodes(), kNowhere) {}

  /// Node i of the result is the centre's i-th member. Valid until the next call.
  const Arcs& around(Node centre);

 private:
  void filter_row(Node v);
  void look_up_row(Node v, std::span<const Node> members);

  const Neighbourhoods& all_;
  const Arcs& rows_ = all_.rows;
  std::vector<Node> place_;
  Arcs inside_;
};

/// By place among the members, as are the masses: that member's closeness among its centre's
/// others, their shares added in order.
std::vector<double> neighbourhood_closeness(const Backend& backend, const Neighbourhoods& around,
                                            const std::vector<double>& masses, Decay decay);

/// From the triangles on each tie to those at each node.
std::vector<NodeTriangles> triangles_at_nodes(const Ties& ties,
                                              std::span<const TieTriangles> on_ties, bool directed);

}  // namespace netfray::paths
