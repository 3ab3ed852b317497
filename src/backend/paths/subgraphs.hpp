#pragma once

// From a graph with lengths or directions to the parts that the back ends search.

#include <limits>
#include <vector>

#include "compute/paths.hpp"
#include "netfray/sequence.hpp"

namespace netfray::paths {

inline Step life_of(const std::vector<Step>& lives, Count item) {
  return lives.empty() ? std::numeric_limits<Step>::max() : lives[item];
}

/// A sequence of subgraphs whose edges have lengths, or without any are hops.
class Subgraphs {
 public:
  Subgraphs(const Graph& graph, const Sequence& sequence, std::vector<double> lengths,
            const Workers& workers);

  enum class Way { out, in };

  /// Nodes keep their numbers; those that are gone have empty rows.
  Arcs rows(Step step, Way way = Way::out) const;

  /// Each arc adds strength(its length) to its tie.
  Ties ties(Step step, const std::function<double(double)>& strength) const;

  const Graph& graph() const { return graph_; }
  bool has(Node v, Step step) const { return life_of(sequence_.node_life, v) > step; }

  /// Of the arc from one node to another; 0 if the step has none.
  double length(Node a, Node b, Step step) const;

 private:
  struct Link {
    double length;
    Edge ends;
    Step life;
  };

  Step life(Count edge) const;
  double length(Count edge) const { return lengths_.empty() ? 1 : lengths_[edge]; }

  const Graph& graph_;
  const Sequence& sequence_;
  std::vector<double> lengths_;
  std::vector<Link> shortest_first_;
};

inline constexpr Node kNowhere = std::numeric_limits<Node>::max();

/// How a component's nodes are numbered: as they were, or along short edges, so that a batch of
/// sources lies close together.
enum class Numbering { kept, toured };

/// Appends the graph's components of two or more nodes, but not their masses. Returns the nodes in
/// the order appended. If `is_source` is given, by node, those come first in each component.
std::vector<Node> append_components(const Arcs& graph, Numbering numbering, Parts& parts,
                                    std::span<const char> is_source = {});

}  // namespace netfray::paths
