#include "processes/cascades.hpp"

#include <cmath>

#include "compute/trees.hpp"
#include "core/packing.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/sequence.hpp"

namespace netfray {

Cascade::Cascade(const Backend& backend, const Graph& graph, bool links, const Journal& journal)
    : graph_(graph), links_(links), intact_(betweenness(backend, graph, {links}, journal)) {}

double Cascade::overload(Count item, double load, double tolerance) const {
  const double capacity = (1 + tolerance) * intact_[item];
  return load > capacity * paths::kEquallyShort ? load / capacity : 1;
}

std::vector<double> Cascade::loads_on(const Backend& backend, const Graph& left,
                                      const Journal& journal) const {
  std::vector<double> found = betweenness(backend, left, {links_}, journal);
  if (!links_) return found;
  std::vector<double> by_link(graph_.edges.size());
  for (Count e = 0, kept = 0; kept < found.size(); ++e) {
    if (graph_.edges[e] == left.edges[kept]) by_link[e] = found[kept++];
  }
  return by_link;
}

std::vector<double> Cascade::loads(const Backend& backend, std::span<const Count> failed,
                                   const Journal& journal) const {
  return loads_on(backend, graph_at(graph_, without(graph_, links_, failed)), journal);
}

std::vector<std::vector<Count>> Cascade::failures(const Backend& backend,
                                                  std::span<const Count> trigger,
                                                  std::vector<double> first_loads, double tolerance,
                                                  const Journal& journal) const {
  std::vector<Count> failed(trigger.begin(), trigger.end());
  std::vector<std::vector<Count>> rounds{failed};
  for (;;) {
    const std::vector<Count> overloaded = journaled(journal, [&] {
      const std::vector<double> now =
          rounds.size() == 1 ? std::move(first_loads) : loads(backend, failed);
      std::vector<Count> items;
      for (Count item = 0; item < now.size(); ++item) {
        if (overload(item, now[item], tolerance) > 1) items.push_back(item);
      }
      return items;
    });
    if (overloaded.empty()) return rounds;
    failed.insert(failed.end(), overloaded.begin(), overloaded.end());
    rounds.push_back(overloaded);
  }
}

Graph Cascade::congested(std::span<const Count> trigger, std::span<const double> loads,
                         double tolerance) const {
  Graph slowed = graph_;
  slowed.weight_kind = WeightKind::length;
  slowed.weights.resize(graph_.edges.size());
  Sequence open = without(graph_, links_, trigger);
  open.edge_life.resize(graph_.edges.size(), 1);
  const auto at = [&](Count item) { return overload(item, loads[item], tolerance); };
  for (Count e = 0; e < graph_.edges.size(); ++e) {
    const auto [u, v] = graph_.edges[e];
    const double delay = links_ ? at(e) : std::max(at(u), at(v));
    slowed.weights[e] = delay * (graph_.weighted() ? graph_.length(e) : 1);
    if (std::isinf(slowed.weights[e])) open.edge_life[e] = 0;
  }
  return graph_at(slowed, open);
}

}  // namespace netfray
