// The pairs that a loss moves apart mostly have one end among a few nodes near it. Only those rows
// of the table of distances are found again, from the rows around them, a tile of columns at a
// time.

#include <algorithm>
#include <functional>
#include <numeric>

#include "compute/rounds.hpp"
#include "cpu/cpu.hpp"
#include "cpu/losses/distance_table.hpp"
#include "graph/hops.hpp"

namespace netfray::cpu::losses {
namespace {

// One thread's scratch. What has no loop over cells is not inlined, or it would be compiled again
// for each use and instruction set.
template <class Row>
class TableLosses {
 public:
  TableLosses(const DistanceTable& table, std::span<const Wide> inverse)
      : table_(table),
        inverse_(inverse),
        place_(table.rows.nodes(), kUnreached),
        far_ends_(table.tiles()) {}

  Wide of_node(Node v) {
    choose_for_node(v);
    choose_columns(v);
    Wide lost = lost_to_far_ends({v, v});
    lost = 2 * (lost + lost_among_chosen());
    Worth own;
    own.start(inverse_, table_.behind[v]);
    const Wide* const worth = own.below(table_.widest + table_.layers);
    const auto lose = [&](Node distance, Node further, Node nodes) {
      if (distance > 0) lost += (worth[distance + further] + inverse_[distance + further]) * nodes;
    };
    for (Node tile = 0; tile < table_.tiles(); ++tile) {
      const Cells& cells = table_.at(tile, v);
      for (Node c = 0; c < table_.columns(tile); ++c) lose(cells[c] >> 1, 0, 1);
      for (const auto [c, further, nodes] : table_.hidden[tile])
        lose(cells[c] >> 1, further, nodes);
    }
    return lost;
  }

  // Each end of a pair that is moved apart has lost its way to the link's end on the other's side.
  Wide of_link(Edge link) {
    if (count_only_by(link) > count_only_by({link.v, link.u})) std::swap(link.u, link.v);
    clear_choice();
    for (Node tile = 0; tile < table_.tiles(); ++tile)
      choose(tile, only_by(link, tile), only_by({link.v, link.u}, tile));
    return 2 * lost_to_far_ends(link);
  }

  Count rows_to_renew(Node gone) {
    choose_for_node(gone);
    return chosen_.size();
  }

 private:
  // The columns whose shortest paths to the second node all end with the link from the first.
  Row only_by(Edge arc, Node tile) const {
    return same((Row(table_.at(tile, arc.u)) | 1) + 1, table_.at(tile, arc.v));
  }

  Node count_only_by(Edge arc) const {
    Row less = 0;
    for (Node tile = 0; tile < table_.tiles(); ++tile) less = less + only_by(arc, tile);
    const Cells sums = less.stored();
    return -std::reduce(sums.begin(), sums.end(), 0);
  }

  // A pair that is moved apart passed v from one neighbour to another, and each of its ends has
  // lost its way to the neighbour on the other's side. The neighbours are ranked, and the end is
  // chosen that has lost the earlier. Those that few would lose come first.
  void choose_for_node(Node v) {
    ranked_.clear();
    for (const Node u : table_.rows.neighbours(v)) ranked_.emplace_back(count_only_by({v, u}), u);
    sort_ranked();
    clear_choice();
    for (Node tile = 0; tile < table_.tiles(); ++tile) {
      const Row centre = table_.at(tile, v);
      Row entered = 0;
      Row lost = 0;
      Row chosen = 0;
      for (const auto& [count, u] : ranked_) {
        chosen = chosen | without(only_by({v, u}, tile), entered);
        lost = lost | only_by({v, u}, tile);
        entered = entered | below(Row(table_.at(tile, u)) | 1, centre);
      }
      choose(tile, chosen & entered, without(lost & entered, chosen));
    }
  }

  [[gnu::noinline]] void sort_ranked() { std::ranges::sort(ranked_); }

  void clear_choice() {
    chosen_.clear();
    columns_.clear();
    far_tiles_.clear();
  }

  void choose(Node tile, const Row& chosen, const Row& far_ends) {
    far_ends.store(far_ends_[tile]);
    if (far_ends.any()) far_tiles_.push_back(tile);
    if (!chosen.any()) return;
    const Cells cells = chosen.stored();
    for (Node c = 0; c < kColumns; ++c) {
      if (cells[c] != 0) chosen_.push_back(tile * kColumns + c);
    }
  }

  // Two nodes that come to v by the same neighbour are not moved apart. So among the chosen, those
  // that come by the commonest need not be columns.
  [[gnu::noinline]] void choose_columns(Node v) {
    const auto comes_by = [&](Node neighbour, Node u) {
      return table_.distance(neighbour, u) < table_.distance(v, u);
    };
    const Node commonest = std::ranges::max(table_.rows.neighbours(v), {}, [&](Node neighbour) {
      return std::ranges::count_if(chosen_, std::bind_front(comes_by, neighbour));
    });
    std::ranges::copy_if(chosen_, std::back_inserter(columns_),
                         [&](Node u) { return !comes_by(commonest, u); });
  }

  // A node that is gone is given as a loop.
  [[gnu::noinline]] void lay_out_chosen(Edge gone) {
    // Detours come from far off, so the farthest rows are best done first.
    std::ranges::sort(chosen_, std::greater(), [&](Node v) { return table_.distance(gone.u, v); });
    if (worth_.size() < chosen_.size()) {
      worth_.resize(chosen_.size());
      to_centre_.resize(chosen_.size());
      cells_.resize(chosen_.size());
    }
    for (Node i = 0; i < chosen_.size(); ++i) {
      place_[chosen_[i]] = i;
      worth_[i].start(inverse_, table_.behind[chosen_[i]]);
      to_centre_[i].fill(static_cast<Cell>(kHop * table_.distance(gone.u, chosen_[i])));
    }
    for (Adjacency* rows : {&inside_, &outside_}) rows->offsets.resize(1), rows->targets.clear();
    for (const Node v : chosen_) {
      for (const Node u : table_.rows.neighbours(v)) {
        if (gone.u == gone.v ? u == gone.u : Edge{u, v} == gone || Edge{v, u} == gone) continue;
        const bool is_inside = place_[u] != kUnreached;
        (is_inside ? inside_ : outside_).targets.push_back(is_inside ? place_[u] : u);
      }
      for (Adjacency* rows : {&inside_, &outside_}) rows->offsets.push_back(rows->targets.size());
    }
    for (Node& column : columns_) column = place_[column];
    for (const Node v : chosen_) place_[v] = kUnreached;
  }

  // Of the unordered pairs with one end that is not chosen.
  Wide lost_to_far_ends(Edge gone) {
    lay_out_chosen(gone);
    mirrored_.clear();
    for (const Node u : outside_.targets) {
      for (const Node column : columns_)
        mirrored_.push_back(kHop * table_.distance(u, chosen_[column]));
    }
    Wide lost = 0;
    for (const Node tile : far_tiles_) {
      lost += lost_in(tile, renew(tile, gone.u));
      for (Count arc = 0; arc < outside_.targets.size() && !columns_.empty(); ++arc) {
        const Node u = outside_.targets[arc];
        for (Count c = 0; c < columns_.size() && u / kColumns == tile; ++c)
          mirrored_[arc * columns_.size() + c] = cells_[columns_[c]][u % kColumns];
      }
    }
    return lost;
  }

  // In the column of a far end, only chosen rows have changed, and of those only the ones that had
  // a shortest path through `centre`. Gives the places of those.
  std::span<const Node> renew(Node tile, Node centre) {
    const Row onward = without(Row(table_.at(tile, centre)), 1) & far_ends_[tile];
    Node count = 0;
    for (Node i = 0; i < chosen_.size(); ++i) {
      table_.prefetch(tile + 2, chosen_[i]);
      const Row was = without(Row(table_.at(tile, chosen_[i])), 1);
      const Row unknown = same(onward + to_centre_[i], was) & far_ends_[tile];
      greater(was, unknown & kApart).store(cells_[i]);
      open_[count] = i;
      count += unknown.any() ? 1 : 0;
    }
    const auto open = std::span(open_).first(count);
    for (const Node i : open) {
      Row best = kApart;
      for (const Node u : outside_.neighbours(i)) best = lesser(best, table_.at(tile, u));
      lesser(without(best, 1) + kHop, cells_[i]).store(cells_[i]);
    }
    relax<Row>(inside_, open, cells_.data());
    return open;
  }

  Wide lost_in(Node tile, std::span<const Node> open) {
    Row farthest = 0;
    for (const Node i : open)
      farthest = greater(farthest, below(Row(cells_[i]), kApart) & cells_[i]);
    const Node end = std::ranges::max(farthest.stored()) / kHop + table_.layers;
    Wide lost = 0;
    for (const Node i : open) {
      const Cells& was = table_.at(tile, chosen_[i]);
      const Cells& now = cells_[i];
      const Columns moved = below(Row(was), now).columns();
      const Wide* const worth = worth_[i].below(end);
      moved.for_each([&](Node c) { lost += worth[was[c] >> 1] - worth[now[c] >> 1]; });
      if ((moved.bits & table_.hiding[tile].bits) == 0) continue;
      for (const auto [c, further, nodes] : table_.hidden[tile])
        lost += (worth[(was[c] >> 1) + further] - worth[(now[c] >> 1) + further]) * nodes;
    }
    return lost;
  }

  // For a tile of the chosen columns, from this one on.
  void renew_among_chosen(Count first) {
    const Count count = std::min<Count>(kColumns, columns_.size() - first);
    for (Node i = 0; i < chosen_.size(); ++i) {
      Row(kApart).store(cells_[i]);
      for (Count arc = outside_.offsets[i]; arc < outside_.offsets[i + 1]; ++arc) {
        const Cell* const before = &mirrored_[arc * columns_.size() + first];
        for (Count c = 0; c < count; ++c)
          cells_[i][c] = std::min<Cell>(cells_[i][c], before[c] + kHop);
      }
    }
    for (Count c = 0; c < count; ++c) cells_[columns_[first + c]][c] = 0;
    relax<Row>(inside_, std::views::iota(Node{0}, inside_.nodes()), cells_.data());
  }

  // Of the unordered pairs of chosen nodes.
  Wide lost_among_chosen() {
    Wide lost = 0;
    std::vector<Node> targets(chosen_.size());
    std::iota(targets.begin(), targets.end(), 0);
    for (Count next = 0; next < columns_.size(); ++next) {
      if (next % kColumns == 0) renew_among_chosen(next);
      const Node source = columns_[next];
      targets.erase(std::ranges::lower_bound(targets, source));
      for (const Node i : targets) {
        Node was = table_.distance(chosen_[source], chosen_[i]);
        Node now = cells_[i][next % kColumns] >> 1;
        if (now == was) continue;
        const Wide* const worth = worth_[source].below(now + table_.layers);
        for (const Node nodes : table_.behind[chosen_[i]])
          lost += (worth[was++] - worth[now++]) * nodes;
      }
    }
    return lost;
  }

  const DistanceTable& table_;
  std::span<const Wide> inverse_;
  std::vector<std::pair<Node, Node>> ranked_;
  std::vector<Node> chosen_;     ///< every pair that is moved apart has an end here
  std::vector<Node> columns_;    ///< and every such pair of chosen nodes; later, their places
  std::vector<Node> place_;      ///< among the chosen, while they are laid out
  std::vector<Cells> far_ends_;  ///< by tile: the other columns that may be the end of such a pair
  std::vector<Node> far_tiles_;
  // By place among the chosen.
  Adjacency inside_;   ///< the chosen neighbours of each, by their places
  Adjacency outside_;  ///< and the others
  std::vector<Worth> worth_;
  std::vector<Cells> to_centre_;  ///< the same in each column
  std::vector<Cells> cells_;      ///< the new distances in the present tile
  std::vector<Node> open_ = place_;
  std::vector<Cell> mirrored_;  ///< by place in `outside_`, and then by column: the new distances
};

// In a random graph a lost node moves many rows, each in few columns. A search costs more the
// deeper the graph is, and is then quicker.
bool renews_few_rows(const DistanceTable& table, Node depth) {
  constexpr Count kSample = 64;
  constexpr Count kRowsPerLevel = 12;
  TableLosses<CellVectors<Portable::kWidth>> trial(table, {});
  Count rows = 0;
  for (Count i = 0; i < kSample; ++i) rows += trial.rows_to_renew(i * table.rows.nodes() / kSample);
  return rows <= kSample * kRowsPerLevel * depth;
}

}  // namespace

bool suits_table(const Block& block) {
  static_assert(kHop * paths::kLargestDistanceTable < kApart);
  const Node nodes = block.part.graph.nodes;
  return block.is_true && nodes >= kColumns && nodes <= paths::kLargestDistanceTable;
}

bool add_by_table(const Block& block, const Ledger& ledger, double seconds,
                  const Journal& journal) {
  const DistanceTable table(block, ledger.workers);
  if (!ledger.links && !renews_few_rows(table, block.depth)) return false;
  // A node is a loop. Items that lie close together read the same rows, so they follow each other.
  std::vector<std::pair<Edge, Count>> items;
  for (Node i = 0; const Count item : block.part.items) {
    const auto [u, v] = ledger.links ? block.part.graph.edges[i] : Edge{i, i};
    items.emplace_back(Edge{table.numbers[u], table.numbers[v]}, item);
    ++i;
  }
  std::ranges::sort(items);
  const auto of_items = [&](Count begin, Count end) {
    std::vector<Wide> lost(end - begin);
    with_vectors(usable_vectors(), [&]<class Set>(Set) {
      ledger.workers.for_each_with(lost.size(), [&]() -> Workers::Task {
        return [&, scratch = TableLosses<CellVectors<Set::kWidth>>(table, ledger.inverse)](
                   Count i) mutable {
          const Edge gone = items[begin + i].first;
          lost[i] = Set::run(
              [&](Set) { return ledger.links ? scratch.of_link(gone) : scratch.of_node(gone.u); });
        };
      });
    });
    return lost;
  };
  auto item = items.begin();
  Rounds{items.size(), seconds, kLeastRound}.run(journal, of_items,
                                                 [&](const std::vector<Wide>& some) {
                                                   for (const Wide one : some)
                                                     ledger.lost[item++->second] += one;
                                                 });
  return true;
}

}  // namespace netfray::cpu::losses
