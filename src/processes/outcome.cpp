// What an order does to a graph.

#include <algorithm>
#include <numeric>

#include "graph/components.hpp"
#include "graph/strong_components.hpp"
#include "netfray/counts.hpp"
#include "netfray/error.hpp"
#include "netfray/orders.hpp"

namespace netfray {

Sequence removal_sequence(const GraphHandle& graph, const Order& order,
                          std::span<const Count> removed, const Workers& workers) {
  const Count items = order.links ? graph.edges() : graph.nodes();
  check_items(items, order.items);
  if (!std::ranges::is_sorted(removed)) throw InputError("the numbers removed must ascend");
  Sequence sequence{.steps = static_cast<Step>(removed.size())};
  std::vector<Step>& life = order.links ? sequence.edge_life : sequence.node_life;
  life.assign(items, sequence.steps);
  const Count gone = removed.empty() ? 0 : std::min<Count>(removed.back(), order.items.size());
  workers.for_ranges(gone, 1 << 16, [&](std::size_t begin, std::size_t end) {
    Step step = std::ranges::upper_bound(removed, begin) - removed.begin();
    for (std::size_t k = begin; k < end; ++k) {
      while (removed[step] <= k) ++step;
      life[order.items[k]] = step;
    }
  });
  return sequence;
}

Robustness robustness(const Graph& graph, const Order& order, const Workers& workers) {
  const Count items = item_count(graph, order.links);
  check_graph(graph);
  check_items(items, order.items);
  const std::vector<Node> giant =
      (graph.directed ? strong_giant_sizes : giant_sizes)(graph, order.links, order.items, workers);
  const auto removals_to = [&](Node nodes) -> std::optional<Count> {
    if (giant.back() > nodes) return {};
    return std::ranges::lower_bound(giant, nodes, std::greater()) - giant.begin();
  };
  Robustness result{.to_half = removals_to(graph.nodes / 2),
                    .to_tenth = removals_to(graph.nodes / 10),
                    .to_hundredth = removals_to(graph.nodes / 100)};
  if (items > 0 && order.items.size() == items) {
    const Wide sum = std::accumulate(giant.begin() + 1, giant.end(), Wide{0});
    result.index = static_cast<double>(sum) / static_cast<double>(Wide{items} * graph.nodes);
  }
  return result;
}

}  // namespace netfray
