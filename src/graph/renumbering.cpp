#include "graph/renumbering.hpp"

#include <algorithm>

#include "core/refuse.hpp"

namespace netfray {
namespace {

Demand renumbered(const Demand& demand, std::span<const Node> numbers) {
  Demand kept;
  for (const auto [origin, destination, amount] : demand.trips) {
    if (numbers[origin] != kLeftOut && numbers[destination] != kLeftOut)
      kept.trips.push_back({numbers[origin], numbers[destination], amount});
  }
  for (const Node zone : demand.zones) {
    if (numbers[zone] != kLeftOut) kept.zones.push_back(numbers[zone]);
  }
  std::ranges::sort(kept.trips, {},
                    [](const auto& trip) { return std::pair(trip.origin, trip.destination); });
  std::ranges::sort(kept.zones);
  return kept;
}

Graph renumbered(const Graph& graph, std::span<const Node> numbers, Node nodes) {
  Graph kept{.nodes = nodes, .weight_kind = graph.weight_kind, .directed = graph.directed};
  for (Count e = 0; e < graph.edges.size(); ++e) {
    const Edge ends{numbers[graph.edges[e].u], numbers[graph.edges[e].v]};
    if (ends.u == kLeftOut || ends.v == kLeftOut) continue;
    kept.edges.push_back(ends);
    if (!graph.weights.empty()) kept.weights.push_back(graph.weights[e]);
  }
  sort_edges(kept);
  if (graph.demand) kept.demand = renumbered(*graph.demand, numbers);
  return kept;
}

double all_trips(const Graph& graph) {
  double sum = 0;
  if (!graph.demand) return sum;
  for (const auto& trip : graph.demand->trips) sum += trip.amount;
  return sum;
}

}  // namespace

Network renumbered(Network network, std::span<const Node> numbers, Node nodes) {
  std::vector<std::string> names(nodes);
  for (Node v = 0; v < numbers.size(); ++v) {
    if (numbers[v] != kLeftOut) names[numbers[v]] = network.name(v);
  }
  for (auto& [name, values] : network.attributes) {
    Attribute kept;
    for (auto& [v, text] : values) {
      if (numbers[v] != kLeftOut) kept.emplace(numbers[v], std::move(text));
    }
    values = std::move(kept);
  }
  network.names = std::move(names);
  const double before = all_trips(network.graph);
  network.graph = renumbered(network.graph, numbers, nodes);
  if (const double kept = all_trips(network.graph); kept < before * (1 - 1e-12)) {
    if (kept == 0)
      refuse(
          "every trip has an end among the nodes that are left out, as they have no coordinates");
    network.notes.push_back(
        fmt::format("trips left out with those nodes: {:g} of {:g}", before - kept, before));
  }
  network.hidden.reset();
  return network;
}

}  // namespace netfray
