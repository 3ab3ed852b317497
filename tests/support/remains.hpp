#pragma once

// Slow, plain versions of what the attacks compute. They share no code with the engine.

#include <vector>

#include "netfray/graph.hpp"

namespace netfray::test {

/// A graph from which nodes or links are taken, one at a time. The rest keep their numbers.
class Remains {
 public:
  Remains(const Graph& graph, bool links);

  Count items() const { return gone_.size(); }
  bool gone(Count item) const { return gone_[item]; }
  void remove(Count item);

  /// Scores by item, 0 for one that is gone.
  std::vector<double> degrees() const;
  std::vector<double> core_degrees() const;
  std::vector<double> influences(unsigned radius) const;
  std::vector<double> component_sizes() const;
  std::vector<double> betweenness() const;
  std::vector<double> betweenness_from(const std::vector<Node>& sources) const;
  std::vector<double> efficiency_drops() const;

  Node giant_nodes() const;

  /// Hops from the source; -1 for a node that it does not reach.
  std::vector<int> distances(Node source) const;

 private:
  struct Arc {
    Node to;
    Count edge;
  };

  long double closeness() const;

  std::vector<Edge> edges_;
  bool links_;
  std::vector<std::vector<Arc>> arcs_;
  std::vector<bool> gone_;
};

}  // namespace netfray::test
