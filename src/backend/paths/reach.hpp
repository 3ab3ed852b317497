#pragma once

// The sums of each source along lengths: by elimination where the graph's shape allows it, and else
// by searches.

#include "backend/paths/shape.hpp"
#include "netfray/journal.hpp"

namespace netfray::paths {

/// By node of the graph.
struct Reaches {
  std::vector<Reach> pooled;  ///< right in total over the giant, and over the other nodes
  std::vector<Reach> each{};  ///< right for each, if that was asked
};

struct ReachQuestion {
  const Arcs& rows;
  const Shape& shape;
  bool directed;
  bool per_node;
  double seconds;  ///< roughly, on one thread
};

Reaches reach_of_sources(const Backend& backend, const ReachQuestion& asked,
                         const Journal& journal);

}  // namespace netfray::paths
