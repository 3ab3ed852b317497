#pragma once

// From a weighted graph to the parts that the back ends search.

#include <limits>
#include <vector>

#include "compute/weighted.hpp"
#include "netfray/sequence.hpp"

namespace netfray::weighted {

inline Step life_of(const std::vector<Step>& lives, Count item) {
  return lives.empty() ? std::numeric_limits<Step>::max() : lives[item];
}

/// A sequence of subgraphs whose edges have lengths.
class Subgraphs {
 public:
  Subgraphs(const Graph& graph, const Sequence& sequence, std::vector<double> lengths,
            const Workers& workers);

  /// Nodes keep their numbers; those that are gone have empty rows.
  Arcs rows(Step step) const;

  /// Of the edge between two nodes; 0 if the step has none.
  double length(Node a, Node b, Step step) const;

 private:
  struct Link {
    double length;
    Edge ends;
    Step life;
  };

  Step life(Count edge) const;

  const Graph& graph_;
  const Sequence& sequence_;
  std::vector<double> lengths_;
  std::vector<Link> shortest_first_;
};

/// The graphs that each node's neighbours induce in one step.
struct Neighbourhoods {
  const Subgraphs& subgraphs;
  Step step;
  Arcs rows = subgraphs.rows(step);
  std::vector<double> masses{};  ///< by arc: its target's, as a neighbour of its origin
  Decay decay = Decay::inverse;
};

/// By arc: its target's closeness among its origin's neighbours, their shares added in row order.
std::vector<double> neighbourhood_closeness(const Backend& backend, const Neighbourhoods& around);

inline constexpr Node kNowhere = std::numeric_limits<Node>::max();

/// How a component's nodes are numbered: as they were, or along short edges, so that a batch of
/// sources lies close together.
enum class Numbering { kept, toured };

/// Appends the graph's components of two or more nodes, but not their masses. Returns the nodes in
/// the order appended.
std::vector<Node> append_components(const Arcs& graph, Numbering numbering, Parts& parts);

}  // namespace netfray::weighted
