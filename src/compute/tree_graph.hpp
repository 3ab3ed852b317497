#pragma once

#include <numeric>
#include <optional>

#include "compute/trees.hpp"
#include "core/refuse.hpp"

namespace netfray::paths {

/// The arrays of a TreeGraph that come from the graph alone. No path may pass through a zone, so
/// the arcs and trips out of one start at a node of their own, which comes after the graph's.
class TreeRows {
 public:
  /// Without lengths, the edges are hops.
  TreeRows(const Graph& graph, const std::vector<double>& lengths)
      : exits_(graph.nodes), nodes_(graph.nodes), links_(graph.edges.size()) {
    if (links_ > kMostTreeLinks)
      refuse("this is limited to components of {} links", kMostTreeLinks);
    std::iota(exits_.begin(), exits_.end(), 0);
    if (graph.demand) {
      for (const Node zone : graph.demand->zones) exits_[zone] = nodes_++;
      trips_.emplace(nodes_, [&](const auto& visit) {
        for (const auto [origin, destination, amount] : graph.demand->trips)
          visit(exit(origin), Arc{amount, destination, 0});
      });
    }
    const auto rows = [&](bool out) {
      return OwnedRows(nodes_, [&](const auto& visit) {
        for (Node e = 0; e < links_; ++e) {
          const double length = lengths.empty() ? 1 : lengths[e];
          const auto arc = [&](Node u, Node v) {
            visit(out ? exit(u) : v, Arc{length, out ? v : exit(u), e});
          };
          arc(graph.edges[e].u, graph.edges[e].v);
          if (!graph.directed) arc(graph.edges[e].v, graph.edges[e].u);
        }
      });
    };
    out_ = rows(true);
    if (graph.directed || nodes_ > graph.nodes) in_ = rows(false);
    shortest_in_.assign(nodes_, kFar);
    for (const Arc& arc : out_->arcs)
      shortest_in_[arc.node] = std::min(shortest_in_[arc.node], arc.length);
  }

  /// Where the paths from one of the graph's nodes start.
  Node exit(Node v) const { return exits_[v]; }

  /// Of all nodes or links, and with no leaves.
  TreeGraph view(TreeSum sum, bool links) const {
    return {.sum = sum,
            .nodes = nodes_,
            .arcs = out_->arcs.size(),
            .items = links ? links_ : nodes_,
            .links = links,
            .out = out_->view(),
            .in = (in_ ? in_ : out_)->view(),
            .shortest_in = shortest_in_.data(),
            .trips = trips_ ? trips_->view() : ArcRows{}};
  }

 private:
  struct OwnedRows {
    // for_each_arc(visit) calls visit(row, arc), in the order that each row is to have.
    OwnedRows(Node nodes, const auto& for_each_arc) : offsets(Count{nodes} + 2) {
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

  std::vector<Node> exits_;
  Node nodes_;
  Count links_;
  std::optional<OwnedRows> out_;
  std::optional<OwnedRows> in_;
  std::optional<OwnedRows> trips_;
  std::vector<double> shortest_in_;
};

}  // namespace netfray::paths
