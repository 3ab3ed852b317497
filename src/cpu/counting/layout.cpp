#include "cpu/counting/layout.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "cpu/counting/source_mask.hpp"
#include "cpu/counting/thread_slots.hpp"

namespace netfray::cpu::counting {
namespace {

constexpr Node kUnseen = -1;
constexpr Node kLeaf = -2;

// Numbers the nodes breadth first from the largest hub.
Layout from_hub(const Adjacency& graph, std::span<const Node> members, bool fold,
                std::span<Node> labels, const Workers& workers) {
  Node root = members[0];
  Node nodes = 0;
  Count ends = 0;
  for (const Node v : members) {
    const bool leaf = fold && graph.degree(v) == 1;
    labels[v] = leaf ? kLeaf : kUnseen;
    nodes += !leaf;
    ends += graph.degree(v);
    if (graph.degree(v) > graph.degree(root)) root = v;
  }

  // Branches here would be guessed wrong half the time, so each entry is written before it is known
  // to be needed, and the lists have a place to spare.
  std::vector<Node> names(nodes + 1), leaves(nodes), targets(ends + 1);
  std::vector<Count> offsets(nodes + 1);
  names[0] = root;
  labels[root] = 0;
  Count end = 0;
  Node depth = 0;
  for (Node head = 0, tail = 1, level_end = 1; head < nodes; ++head) {
    poll_stop(workers, head);
    read_ahead(graph, names.data(), head, tail, labels.data());
    if (head == level_end) ++depth, level_end = tail;
    for (const Node u : graph.neighbours(names[head])) {
      const Node seen = labels[u];
      const Node label = labels[u] = seen == kUnseen ? tail : seen;
      names[tail] = u;
      tail += seen == kUnseen;
      targets[end] = label;
      end += label != kLeaf;
    }
    offsets[head + 1] = end;
    leaves[head] = graph.degree(names[head]) - (end - offsets[head]);
  }
  names.pop_back();
  targets.resize(end);
  return {{std::move(offsets), std::move(targets)}, std::move(names), std::move(leaves), depth};
}

// Each run is the free nodes nearest to the outermost free one, so what is left stays together.
std::vector<Node> balls(const Adjacency& graph, const Workers& workers) {
  const Node nodes = graph.nodes();
  std::vector<Node> order(nodes + 1), queue(nodes + 1), visitor(nodes, kUnseen);
  std::vector<char> taken(nodes);
  for (Node placed = 0, seed = nodes - 1; placed < nodes;) {
    workers.throw_if_stopped();
    while (taken[seed] != 0) --seed;
    const Node end = std::min(nodes, placed + kBatchSources);
    visitor[seed] = queue[0] = seed;
    for (Node head = 0, tail = 1; placed < end; ++head) {
      const Node v = order[placed] = queue[head];
      placed += std::exchange(taken[v], 1) == 0;
      for (const Node u : graph.neighbours(v)) {
        queue[tail] = u;
        tail += std::exchange(visitor[u], seed) != seed;
      }
    }
  }
  order.pop_back();
  return order;
}

void sort_runs(const Layout& layout, std::vector<Node>& order) {
  constexpr Node kDegrees = 32;
  const auto kind = [&](Node v) {
    return std::min(layout.graph.degree(v), kDegrees - 1) + kDegrees * (layout.leaves[v] != 0);
  };
  std::array<Node, kBatchSources> run;
  for (Count first = 0; first < order.size(); first += kBatchSources) {
    const Node size = std::min<Count>(kBatchSources, order.size() - first);
    std::array<Node, 2 * kDegrees + 1> next{};
    for (Node i = 0; i < size; ++i) ++next[kind(run[i] = order[first + i]) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (Node i = 0; i < size; ++i) order[first + next[kind(run[i])]++] = run[i];
  }
}

Layout renumbered(const Layout& old, const std::vector<Node>& order, const Workers& workers) {
  const Node nodes = order.size();
  std::vector<Node> labels(nodes), names(nodes), leaves(nodes);
  std::vector<Node> targets(old.graph.targets.size() + kLookAhead);
  std::vector<Count> offsets(nodes + 1);
  for (Node v = 0; v < nodes; ++v) labels[order[v]] = v;
  Count end = 0;
  for (Node v = 0; v < nodes; ++v) {
    poll_stop(workers, v);
    for (const Node u : old.graph.neighbours(order[v])) targets[end++] = labels[u];
    offsets[v + 1] = end;
    names[v] = old.names[order[v]];
    leaves[v] = old.leaves[order[v]];
  }
  return {{std::move(offsets), std::move(targets)}, std::move(names), std::move(leaves), old.depth};
}

}  // namespace

Layout lay_out(const Adjacency& graph, std::span<const Node> members, Searches searches,
               std::span<Node> labels, const Workers& workers) {
  const Layout layout = from_hub(graph, members, searches == Searches::pairs, labels, workers);
  // In a small world most paths pass near the hubs, so siblings and cousins at one depth make
  // better runs than balls do.
  std::vector<Node> order = layout.thin() && searches != Searches::some_nodes
                                ? balls(layout.graph, workers)
                                : all_nodes(layout.graph.nodes());
  sort_runs(layout, order);
  return renumbered(layout, order, workers);
}

}  // namespace netfray::cpu::counting
