#pragma once

#include <ranges>

#include "compute/betweenness.hpp"
#include "cpu/losses/blocks.hpp"
#include "cpu/losses/cells.hpp"
#include "cpu/vectors.hpp"

namespace netfray::cpu::losses {

/// A cell holds twice a distance.
inline constexpr Cell kHop = 2;
inline constexpr Cell kApart = 32'000;

/// Lowers each open row to a hop more than its neighbours, forth and back until none changes.
template <class Row, class Nodes>
void relax(const Adjacency& rows, const Nodes& open, Cells* cells) {
  const Node count = open.size();
  for (bool forth = true, fell = true; fell; forth = !forth) {
    Row change = 0;
    for (Node i = 0; i < count; ++i) {
      const Node v = open[forth ? i : count - 1 - i];
      Row best = kApart;
      for (const Node u : rows.neighbours(v)) best = lesser(best, cells[u]);
      best = best + kHop;
      change = change | below(best, cells[v]);
      lesser(best, cells[v]).store(cells[v]);
    }
    fell = change.any();
  }
}

/// All distances in a block. A cell is 1 more unless the shortest paths from its column's node all
/// arrive at its row's by one link. Members are numbered so that the columns of a tile lie close
/// together, and so change together.
class DistanceTable {
 public:
  /// Nodes behind a column's own.
  struct Layer {
    Node column;  ///< within its tile
    Node further;
    Node nodes;
  };

  DistanceTable(const Block& block, const Workers& workers)
      : numbers(cluster_ranks(adjacency(block.part.graph), kColumns)),
        behind(numbers.size()),
        hidden((numbers.size() + kColumns - 1) / kColumns),
        hiding(hidden.size()),
        layers(block.layers),
        widest(std::min<Count>(Count{2} * block.depth, numbers.size())),
        tiles_(hidden.size()),
        cells_(hidden.size() * numbers.size()) {
    std::vector<Edge> edges = block.part.graph.edges;
    for (Edge& edge : edges) edge = {numbers[edge.u], numbers[edge.v]};
    rows = adjacency(numbers.size(), edges);
    for (Node member = 0; member < numbers.size(); ++member) {
      const Node v = numbers[member];
      behind[v] = block.behind[member];
      for (Node further = 1; further < behind[v].size(); ++further)
        hidden[v / kColumns].push_back({v % kColumns, further, behind[v][further]});
      if (behind[v].size() > 1) hiding[v / kColumns].add(v % kColumns);
    }
    const Vectors vectors = usable_vectors();
    workers.for_each(tiles(), [&](Node tile) {
      with_vectors(vectors, [&]<class Set>(Set) { find<CellVectors<Set::kWidth>>(tile); });
    });
  }

  Node tiles() const { return tiles_; }
  Node columns(Node tile) const { return std::min(kColumns, rows.nodes() - tile * kColumns); }
  const Cells& at(Node tile, Node row) const { return cells_[Count{row} * tiles_ + tile]; }
  [[gnu::always_inline]] void prefetch(Node tile, Node row) const {
    const Cells& cells = at(std::min(tile, tiles_ - 1), row);
    __builtin_prefetch(&cells.front());
    __builtin_prefetch(&cells.back());
  }
  Node distance(Node row, Node column) const {
    return at(column / kColumns, row)[column % kColumns] >> 1;
  }

  std::vector<Node> numbers;  ///< by member
  Adjacency rows;
  std::vector<std::span<const Node>> behind;
  std::vector<std::vector<Layer>> hidden;  ///< by tile
  std::vector<Columns> hiding;             ///< by tile: those with such nodes
  Node layers;
  Node widest;  ///< no distance is greater

 private:
  // Columns past the last node stay apart from all.
  template <class Row>
  void find(Node tile) {
    std::vector<Cells> cells(rows.nodes());
    for (Node v = 0; v < rows.nodes(); ++v) {
      Row(kApart).store(cells[v]);
      if (v / kColumns == tile) cells[v][v % kColumns] = 0;
    }
    relax<Row>(rows, std::views::iota(Node{0}, rows.nodes()), cells.data());
    for (Node v = 0; v < rows.nodes(); ++v) {
      const Row own = cells[v];
      Row less_parents = 0;
      for (const Node u : rows.neighbours(v)) less_parents = less_parents + below(cells[u], own);
      (own | without(1, same(less_parents, -1))).store(cells_[Count{v} * tiles_ + tile]);
    }
  }

  Node tiles_;
  std::vector<Cells> cells_;
};

}  // namespace netfray::cpu::losses
