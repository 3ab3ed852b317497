#pragma once

#include <numeric>
#include <optional>

#include "compute/trees.hpp"
#include "core/refuse.hpp"

namespace netfray::paths {

/// The arrays of a TreeGraph that come from the graph alone.
class TreeRows {
 public:
  /// Without lengths, the edges are hops.
  TreeRows(const Graph& graph, const std::vector<double>& lengths)
      : out_(graph, lengths, true), shortest_in_(graph.nodes, kFar) {
    if (graph.directed) in_.emplace(graph, lengths, false);
    for (const Arc& arc : out_.arcs)
      shortest_in_[arc.node] = std::min(shortest_in_[arc.node], arc.length);
  }

  /// Of all nodes or links, and with no leaves.
  TreeGraph view(TreeSum sum, bool links) const {
    const auto nodes = static_cast<Node>(shortest_in_.size());
    return {.sum = sum,
            .nodes = nodes,
            .arcs = out_.arcs.size(),
            .items = links ? out_.arcs.size() / (in_ ? 1 : 2) : nodes,
            .links = links,
            .out = out_.view(),
            .in = (in_ ? *in_ : out_).view(),
            .shortest_in = shortest_in_.data()};
  }

 private:
  // The arcs out of each node, or into it. Each row is in the order of the edges.
  struct OwnedRows {
    OwnedRows(const Graph& graph, const std::vector<double>& lengths, bool out)
        : offsets(Count{graph.nodes} + 2) {
      if (graph.edges.size() > kMostTreeLinks)
        refuse("this is limited to components of {} links", kMostTreeLinks);
      const auto for_each_arc = [&](const auto& visit) {
        for (Node e = 0; e < graph.edges.size(); ++e) {
          const auto [u, v] = graph.edges[e];
          const double length = lengths.empty() ? 1 : lengths[e];
          if (out || !graph.directed) visit(u, Arc{length, v, e});
          if (!out || !graph.directed) visit(v, Arc{length, u, e});
        }
      };
      // Counts start two places up, so that filling the rows leaves each offset where it belongs.
      for_each_arc([&](Node row, Arc) { ++offsets[row + 2]; });
      std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
      arcs.resize(offsets.back());
      for_each_arc([&](Node row, Arc arc) { arcs[offsets[row + 1]++] = arc; });
    }

    ArcRows view() const { return {offsets.data(), arcs.data()}; }

    std::vector<Count> offsets;
    std::vector<Arc> arcs;
  };

  OwnedRows out_;
  std::optional<OwnedRows> in_;
  std::vector<double> shortest_in_;
};

}  // namespace netfray::paths
