#include "cpu/losses/blocks.hpp"

#include <numeric>
#include <ranges>

#include "compute/betweenness.hpp"
#include "graph/hops.hpp"

namespace netfray::cpu::losses {
namespace {

// A block before its layers are known.
struct Members {
  std::vector<Count> edges;
  std::vector<Node> names{};
  Node top = 0;  // the member nearest to node 0
};

std::vector<Members> members_of_blocks(const Graph& graph, const Workers& workers) {
  const Blocks cyclic = find_blocks(graph, {.links = true}, workers);
  std::vector<Members> blocks;
  std::vector<bool> taken(graph.edges.size());
  for (const BlockSources& batch : cyclic.batches) {
    if (batch.source[0] != batch.first) continue;
    std::vector<Count>& edges = blocks.emplace_back().edges;
    const Count end = cyclic.rows.offsets[batch.first + batch.copies];
    for (Count place = cyclic.rows.offsets[batch.first]; place < end; ++place) {
      if (!taken[cyclic.item_at[place]]) edges.push_back(cyclic.item_at[place]);
      taken[cyclic.item_at[place]] = true;
    }
    std::ranges::sort(edges);
  }
  for (Count e = 0; e < graph.edges.size(); ++e) {
    if (!taken[e]) blocks.push_back({{e}});
  }
  return blocks;
}

// Fills in the names too.
Component cut_out(const Graph& graph, Members& block, bool links) {
  std::vector<Node>& names = block.names;
  for (const Count e : block.edges) names.insert(names.end(), {graph.edges[e].u, graph.edges[e].v});
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  const auto member = [&](Node v) {
    return static_cast<Node>(std::ranges::lower_bound(names, v) - names.begin());
  };
  Component part{{.nodes = static_cast<Node>(names.size())},
                 links ? block.edges : std::vector<Count>(names.begin(), names.end())};
  for (const Count e : block.edges)
    part.graph.edges.push_back({member(graph.edges[e].u), member(graph.edges[e].v)});
  return part;
}

void add_layers(Layers& sum, const Layers& more, Node further) {
  sum.resize(std::max(sum.size(), more.size() + further));
  for (Count d = 0; d < more.size(); ++d) sum[d + further] += more[d];
}

Layers without(Layers all, const Layers& some) {
  for (Count d = 0; d < some.size(); ++d) all[d] -= some[d];
  while (all.back() == 0) all.pop_back();
  return all;
}

}  // namespace

std::vector<Block> split_into_blocks(const Graph& graph, bool links, const Workers& workers) {
  const std::vector<Node> level = hops_from(adjacency(graph), 0);
  std::vector<Members> members = members_of_blocks(graph, workers);
  const double depth = std::ranges::max(level);
  const bool whole = members.size() > 1 && static_cast<double>(members.size()) * depth * depth >
                                               8.0 * graph.nodes * graph.nodes;
  if (whole) {
    members = {{std::vector<Count>(graph.edges.size())}};
    std::iota(members[0].edges.begin(), members[0].edges.end(), 0);
  }
  std::vector<Block> blocks;
  for (Members& own : members) {
    blocks.push_back({cut_out(graph, own, links), !whole});
    own.top = std::ranges::min_element(own.names, {}, [&](Node v) { return level[v]; }) -
              own.names.begin();
  }
  std::vector<Count> top_first(blocks.size());
  std::iota(top_first.begin(), top_first.end(), 0);
  const auto top_of = [&](Count b) { return members[b].names[members[b].top]; };
  std::ranges::sort(top_first, {}, [&](Count b) { return level[top_of(b)]; });

  // A node's layers take in first what hangs from it, and then the rest of the graph.
  std::vector<Layers> around(graph.nodes, {1});
  std::vector<Layers> branches(blocks.size());
  for (const Count b : top_first | std::views::reverse) {
    for (const Node v : members[b].names) {
      blocks[b].behind.push_back(v == top_of(b) ? Layers() : around[v]);
      add_layers(branches[b], blocks[b].behind.back(), level[v] - level[top_of(b)]);
      blocks[b].depth = std::max(blocks[b].depth, level[v] - level[top_of(b)]);
    }
    add_layers(around[top_of(b)], branches[b], 0);
  }
  for (const Count b : top_first) {
    std::vector<Layers>& behind = blocks[b].behind;
    behind[members[b].top] = without(around[top_of(b)], branches[b]);
    blocks[b].layers = std::ranges::max_element(behind, {}, &Layers::size)->size();
    const Adjacency rows = adjacency(blocks[b].part.graph);
    std::vector<Node> cuts;
    for (Node i = 0; i < behind.size(); ++i) {
      if (i != members[b].top && behind[i].size() > 1) cuts.push_back(i);
    }
    workers.for_ranges(cuts.size(), 16, [&](Count begin, Count end) {
      for (const Node cut : std::span(cuts).subspan(begin, end - begin)) {
        const std::vector<Node> hops = hops_from(rows, cut);
        Layers all;
        for (Node i = 0; i < behind.size(); ++i) add_layers(all, behind[i], hops[i]);
        around[members[b].names[cut]] = std::move(all);
      }
    });
  }
  return blocks;
}

}  // namespace netfray::cpu::losses
