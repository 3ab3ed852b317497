#include "graph/strong_components.hpp"

#include <algorithm>

#include "graph/components.hpp"

namespace netfray {
namespace {

constexpr Node kUnvisited = ~Node{0};

// An attack is run backwards, so that arcs come back and components only grow.
struct ReturningArc {
  Edge ends;
  Count time;
};

// Finds when the ends of each arc become one component, by halving the stretch of time in which
// that can be. Each arc takes part in one search for each halving.
class Reunion {
 public:
  Reunion(Node nodes, Count times, const Workers& workers)
      : sets_(nodes), local_(nodes, kUnvisited), largest_(times), workers_(workers) {}

  // These arcs join a component from `first` to `last`; the time past the end stands for never.
  void settle(std::span<ReturningArc> arcs, Count first, Count last) {
    if (arcs.empty() || first == largest_.size()) return;
    if (first == last) {
      for (const auto [ends, time] : arcs) {
        const Node root = sets_.join(sets_.root(ends.u), sets_.root(ends.v));
        largest_[first] = std::max(largest_[first], sets_.size(root));
      }
      return;
    }
    const Count middle = first + (last - first) / 2;
    const Count early = put_joined_first(arcs, middle);
    settle(arcs.first(early), first, middle);
    settle(arcs.subspan(early), middle + 1, last);
  }

  // By time, the largest of the components that grew then.
  const std::vector<Node>& largest() const { return largest_; }

 private:
  // Components of earlier times count as single nodes.
  Count put_joined_first(std::span<ReturningArc> arcs, Count time) {
    std::vector<Node> roots;
    const auto renamed = [&](Node& v) {
      v = sets_.root(v);
      if (local_[v] == kUnvisited) local_[v] = roots.size(), roots.push_back(v);
      return local_[v];
    };
    std::vector<Edge> present;
    for (ReturningArc& arc : arcs) {
      if (arc.time <= time) present.push_back({renamed(arc.ends.u), renamed(arc.ends.v)});
    }
    const std::vector<Node> component =
        strong_components(out_rows(roots.size(), present), workers_);
    const auto late = std::ranges::partition(arcs, [&](const ReturningArc& arc) {
      return arc.time <= time && component[local_[arc.ends.u]] == component[local_[arc.ends.v]];
    });
    for (const Node root : roots) local_[root] = kUnvisited;
    return arcs.size() - late.size();
  }

  static Adjacency out_rows(Node nodes, std::span<const Edge> arcs) {
    Adjacency rows{std::vector<Count>(Count{nodes} + 1), std::vector<Node>(arcs.size())};
    for (const Edge arc : arcs) ++rows.offsets[arc.u];
    std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
    for (const Edge arc : arcs) rows.targets[--rows.offsets[arc.u]] = arc.v;
    return rows;
  }

  DisjointSets sets_;
  std::vector<Node> local_;
  std::vector<Node> largest_;
  const Workers& workers_;
};

}  // namespace

std::vector<Node> strong_components(const Adjacency& rows, const Workers& workers) {
  struct Visit {
    Node node;
    Node place;  // among the open nodes
    Count arc;
  };
  std::vector<Node> component(rows.nodes(), kUnvisited);
  std::vector<Node> low(rows.nodes(), kUnvisited);  // the earliest open node that it reaches
  std::vector<Node> open;
  std::vector<Visit> path;
  const auto enter = [&](Node v) {
    low[v] = open.size();
    open.push_back(v);
    path.push_back({v, low[v], rows.offsets[v]});
  };
  for (Node root = 0; root < rows.nodes(); ++root) {
    if (low[root] == kUnvisited) enter(root);
    while (!path.empty()) {
      auto& [v, place, arc] = path.back();
      if (arc == rows.offsets[v + 1]) {
        workers.throw_if_stopped();
        if (low[v] == place) {
          const Node smallest = *std::min_element(open.begin() + place, open.end());
          for (; open.size() > place; open.pop_back()) component[open.back()] = smallest;
        }
        path.pop_back();
      } else if (const Node u = rows.targets[arc]; low[u] == kUnvisited) {
        enter(u);
      } else {
        if (component[u] == kUnvisited) low[v] = std::min(low[v], low[u]);
        ++arc;
      }
    }
  }
  return component;
}

std::vector<Node> strong_giant_sizes(const Graph& graph, bool links, std::span<const Count> order,
                                     const Workers& workers) {
  std::vector<Count> returns(item_count(graph, links));
  for (Count k = 0; k < order.size(); ++k) returns[order[k]] = order.size() - k;
  std::vector<ReturningArc> arcs;
  arcs.reserve(graph.edges.size());
  for (const Edge arc : graph.edges)
    arcs.push_back({arc, links ? returns[arcs.size()] : std::max(returns[arc.u], returns[arc.v])});
  Reunion reunion(graph.nodes, order.size() + 1, workers);
  reunion.settle(arcs, 0, order.size() + 1);

  std::vector<Node> sizes(order.size() + 1);
  Node largest = 0;
  for (Count k = order.size() + 1; k-- > 0;) {
    const Node alone = graph.nodes > (links ? 0 : k) ? 1 : 0;
    sizes[k] = largest = std::max({largest, alone, reunion.largest()[order.size() - k]});
  }
  return sizes;
}

}  // namespace netfray
