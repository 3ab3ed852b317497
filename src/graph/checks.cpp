#include <algorithm>
#include <cmath>
#include <utility>

#include "core/refuse.hpp"
#include "netfray/declaration.hpp"
#include "netfray/network.hpp"

namespace netfray {
namespace {

void check_demand(const Demand& demand, Node nodes) {
  const auto is_sound = [&](const Trip& trip) {
    return trip.origin != trip.destination && std::max(trip.origin, trip.destination) < nodes &&
           trip.amount > 0 && std::isfinite(trip.amount);
  };
  const auto ends = [](const Trip& trip) { return std::pair(trip.origin, trip.destination); };
  if (!std::ranges::all_of(demand.trips, is_sound) ||
      std::ranges::adjacent_find(demand.trips, std::greater_equal(), ends) != demand.trips.end())
    throw InputError("trips must ascend, each between two nodes, with a positive, finite amount");
  if (std::ranges::adjacent_find(demand.zones, std::greater_equal()) != demand.zones.end() ||
      (!demand.zones.empty() && demand.zones.back() >= nodes))
    throw InputError("a demand's zones must be nodes, and ascend");
}

}  // namespace

void check_ends(Node nodes, std::span<const Edge> edges) {
  if (nodes > kMaxNodes) refuse("a graph has at most {} nodes", kMaxNodes);
  Node last = 0;
  for (const auto [u, v] : edges) last = std::max({last, u, v});
  if (!edges.empty() && last >= nodes)
    refuse("an edge ends at node {}, but there are {} nodes", last, nodes);
}

void check_graph(const Graph& graph) {
  check_ends(graph.nodes, graph.edges);
  Count last = 0;
  for (const auto [u, v] : graph.edges) {
    const Count key = Count{u} << 32 | v;
    if ((graph.directed ? u != v : u < v) && std::exchange(last, key) < key) continue;
    throw InputError(
        "a graph's edges must ascend, with no loop, and with u < v unless it is directed; "
        "make_graph() and make_digraph() sort them so");
  }
  const Count wanted = graph.weight_kind == WeightKind::none ? 0 : graph.edges.size();
  if (graph.weights.size() != wanted) {
    refuse("there are {} weights, but the graph's edges and weight_kind call for {}",
           graph.weights.size(), wanted);
  }
  for (const double weight : graph.weights) {
    if (weight > 0 && std::isfinite(weight)) continue;
    refuse("a weight is {}; each must be positive and finite", weight);
  }
  if (graph.demand) check_demand(*graph.demand, graph.nodes);
}

void check_items(Count items, std::span<const Count> list) {
  std::vector<bool> listed(items);
  for (const Count item : list) {
    if (item >= items || listed[item])
      refuse("item {} is listed twice, or is not one of the {}", item, items);
    listed[item] = true;
  }
}

void check_space(const HiddenSpace& space) {
  const auto [dimension, falloff, exponent, mu] = space.connection;
  const Count nodes = space.kappa.size();
  if (dimension < 1 || dimension > 3 ||
      (dimension == 1 ? space.angle.size() : space.direction.size()) != nodes)
    throw InputError("a hidden space has 1 to 3 dimensions, and a place for each hidden degree");
  const auto possible = [&](double kappa) { return kappa >= space.kappa0 && std::isfinite(kappa); };
  const bool links = exponent > dimension && mu > 0 && space.kappa0 > 0;
  if (nodes > 0 && (!links || !std::ranges::all_of(space.kappa, possible)))
    throw InputError("a hidden space needs mu > 0, exponent > dimension, and kappa >= kappa0 > 0");
}

void check_network(const Network& network) {
  check_graph(network.graph);
  const auto fits = [&](const auto& list) {
    return list.empty() || list.size() == network.graph.nodes;
  };
  if (!fits(network.names) ||
      (network.hidden && !(fits(network.hidden->kappa) && fits(network.hidden->angle) &&
                           fits(network.hidden->direction))))
    refuse("a network of {} nodes needs as many names, hidden degrees and places, or none",
           network.graph.nodes);
  for (const auto& [name, values] : network.attributes) {
    if (!values.empty() && values.rbegin()->first >= network.graph.nodes)
      refuse("the attribute \"{}\" has a value for a node that there is not", name);
  }
}

bool meets(Need need, const Outline& outline) {
  switch (need) {
    case Need::weights: return outline.weighted;
    case Need::circle: return outline.on_circle;
    case Need::demand: return outline.origins > 0;
    case Need::positions: return outline.placed;
    default: return true;
  }
}

void require(Need need, const Outline& outline, std::string_view user) {
  if (meets(need, outline)) return;
  const auto lacks = [&](std::string_view what, std::string_view remedy) {
    refuse("{} needs {}, but this network has none; {}", user, what, remedy);
  };
  if (need == Need::weights)
    lacks("weights", R"(read a file with "weights" (--weights length or strength))");
  if (need == Need::circle)
    lacks(
        "a hidden circle",
        R"(find it with "embed" (--embed), give its "coordinates" (--coordinates FILE), or use the model s1 with dimension 1)");
  if (need == Need::demand) lacks("trips", R"(give a file of them as "demand" (--demand FILE))");
  lacks("positions",
        "give a --node-table with the columns latitude and longitude, or x and y; --positions "
        "LON,LAT names others");
}

}  // namespace netfray
