#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "netfray/held_network.hpp"
#include "netfray/scores.hpp"
#include "netfray/sequence.hpp"

namespace netfray {

/// What an attack removes, first to last: nodes, or positions in Graph::edges. Only a user's own
/// order may leave some out.
struct Order {
  bool links = false;
  std::vector<Count> items{};
  bool operator==(const Order&) const = default;
};

/// The keys of an attack that shape its order: remove, within, reinsert, order and so on.
std::span<const Parameter> order_parameters();

/// What a strategy is asked to order. The values have been through resolve(order_parameters(),
/// ...).
struct OrderCall {
  const Values& values;
  const HeldNetwork& network;
  const Seed& seed;
  const Backend& backend;
  const Journal& journal;
  Count enough;  ///< the items after so many may come in any order
  const Workers& workers = backend.workers;
  bool links = values.is("remove", "links");

  /// Brings the edges of a graph that was drawn on a GPU to the host.
  const Graph& graph() const { return network.graph().host(backend); }
};

struct Strategy {
  std::string name;
  std::string label{};  ///< for a reader, where the name with spaces will not do
  std::string help;
  std::string_view advice{};  ///< what would shorten it, if any option would
  Citation citation{};
  Need need = Need::nothing;
  bool uses_seed = true;  ///< if not, one network has one order
  bool takes_links = false;
  bool recalculated = false;
  bool ignores_directions = false;  ///< so it is given the skeleton
  List keys{};  ///< those of order_parameters() that it reads, beside remove, within and reinsert
  std::optional<Work> work{};  ///< what takes its time, if a GPU can do that
  std::function<double(const Values&, const Outline&)> seconds = linear_seconds;
  /// Throws InputError if the keys name what the network lacks. A model's has no links yet.
  void (*check)(const Values&, const Network&) = nullptr;
  std::function<std::vector<Count>(const OrderCall&)> items;

  /// Rough seconds on one thread for a random network; an attack by distances finishes far sooner
  /// on one with bottlenecks. Throws InputError where the options or the network do not suit.
  double plan(const Values& values, const Outline& outline) const;

  /// The keys that change nothing in its order, given the others.
  List idle_keys(const Values& values) const;

  /// No more than its first `most` items.
  Order order(const Values& values, const HeldNetwork& network, const Seed& seed,
              const Backend& backend, const Journal& journal = {}, Count most = kMaxEdges) const;
};

std::span<const Strategy> strategies();

/// Throws InputError, naming the nearest strategy.
const Strategy& find_strategy(std::string_view name);

/// The subgraphs left by the first removed[0], removed[1], ... items, which ascend.
Sequence removal_sequence(const GraphHandle& graph, const Order& order,
                          std::span<const Count> removed, const Workers& workers);
inline Sequence removal_sequence(const Graph& graph, const Order& order,
                                 std::span<const Count> removed, const Workers& workers) {
  return removal_sequence(GraphHandle(&graph), order, removed, workers);
}

/// How the largest component fares along an order; in a directed graph, the strongly connected one.
struct Robustness {
  /// The mean, over all removals, of its share of the original nodes (Schneider et al. 2011).
  /// Empty for a partial order, or one with no items.
  std::optional<double> index{};
  /// The fewest removals that leave it at most 50%, 10% and 1% of them; empty if none do.
  std::optional<Count> to_half{};
  std::optional<Count> to_tenth{};
  std::optional<Count> to_hundredth{};
  bool operator==(const Robustness&) const = default;
};

/// Near-linear. The workers serve only to stop it.
Robustness robustness(const Graph& graph, const Order& order, const Workers& workers = Workers(1));

}  // namespace netfray
