#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <set>
#include <string_view>

#include "io/input.hpp"
#include "netfray/error.hpp"
#include "netfray/network.hpp"

namespace netfray::fuzz {

/// Whether the network keeps all that Network and Graph promise.
inline bool is_sound(const Network& network) {
  const Graph& graph = network.graph;
  const std::set<std::string_view> names(network.names.begin(), network.names.end());
  const bool weighted = graph.weight_kind != WeightKind::none;
  return graph.nodes > 0 && (network.names.empty() || names.size() == graph.nodes) &&
         std::ranges::adjacent_find(graph.edges, std::greater_equal()) == graph.edges.end() &&
         std::ranges::all_of(graph.edges,
                             [&](Edge e) {
                               return (graph.directed ? e.u != e.v : e.u < e.v) &&
                                      std::max(e.u, e.v) < graph.nodes;
                             }) &&
         graph.weights.size() == (weighted ? graph.edges.size() : 0) &&
         std::ranges::all_of(graph.weights, [](double w) { return w > 0 && std::isnormal(w); });
}

}  // namespace netfray::fuzz
