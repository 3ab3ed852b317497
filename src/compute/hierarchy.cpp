#include "compute/hierarchy.hpp"

#include <algorithm>

namespace netfray::paths {
namespace {

// A shortcut is dropped only for a way that is shorter by far more than rounding could make it.
constexpr double kSurelyShorter = 1 - 1e-9;

void lower(double& length, double offer) { length = std::min(length, offer); }

}  // namespace

Hierarchy::Hierarchy(Elimination forest, const Adjacency& rows, std::span<const double> lengths,
                     bool directed, const Workers& workers)
    : forest_(std::move(forest)),
      lengths_(forest_.remaining.targets.size()),
      paths_(lengths.empty() && !directed ? lengths_.size() : 0, 1) {
  for (Node u = 0; u < rows.nodes(); ++u) {
    for (Count arc = rows.offsets[u]; arc < rows.offsets[u + 1]; ++arc) {
      const Node v = rows.targets[arc];
      BothWays& own = lengths_[place_of(u, v)];
      lower(forest_.numbers[u] > forest_.numbers[v] ? own.up : own.down,
            lengths.empty() ? 1 : lengths[arc]);
    }
  }
  find_lengths(workers);
  const std::vector<BothWays> distances = true_distances(workers);
  up_ = needed(distances, &BothWays::up);
  if (directed) down_ = needed(distances, &BothWays::down);
}

HierarchyView Hierarchy::view() const {
  const ShortcutRows<Owned>& down = down_.offsets.empty() ? up_ : down_;
  return {forest_.at, {up_.offsets, up_.all}, {down.offsets, down.all}, forest_.height};
}

// Of the shortcut between two neighbours, by their names.
Count Hierarchy::place_of(Node u, Node v) const {
  const auto [upper, below] = std::minmax(forest_.numbers[u], forest_.numbers[v]);
  const auto row = forest_.remaining.neighbours(below);
  return forest_.remaining.offsets[below] + (std::ranges::lower_bound(row, upper) - row.begin());
}

// From the leaves up, each node offers the ways through itself.
void Hierarchy::find_lengths(const Workers& workers) {
  std::vector<Count> scratch(forest_.height);
  for (Node v = forest_.at.size(); v-- > 0;) {
    workers.throw_if_stopped();
    forest_.for_each_triangle(v, scratch, [&](Count va, Count vb, Count ab) {
      const double offer = lengths_[va].down + lengths_[vb].up;
      if (!paths_.empty() && offer <= lengths_[ab].up)
        paths_[ab] = (offer < lengths_[ab].up ? 0 : paths_[ab]) + paths_[va] * paths_[vb];
      lower(lengths_[ab].up, offer);
      lower(lengths_[ab].down, lengths_[vb].down + lengths_[va].up);
    });
  }
}

// From the roots down, each shortcut is compared with the ways round it by later nodes.
std::vector<Hierarchy::BothWays> Hierarchy::true_distances(const Workers& workers) const {
  std::vector<BothWays> least = lengths_;
  std::vector<Count> scratch(forest_.height);
  for (Node v = 0; v < forest_.at.size(); ++v) {
    workers.throw_if_stopped();
    forest_.for_each_triangle(v, scratch, [&](Count va, Count vb, Count ab) {
      lower(least[va].up, lengths_[vb].up + least[ab].down);
      lower(least[va].down, least[ab].up + lengths_[vb].down);
      lower(least[vb].up, lengths_[va].up + least[ab].up);
      lower(least[vb].down, least[ab].down + lengths_[va].down);
    });
  }
  return least;
}

ShortcutRows<Owned> Hierarchy::needed(std::span<const BothWays> distances,
                                      double BothWays::* way) const {
  const auto& [offsets, targets] = forest_.remaining;
  ShortcutRows<Owned> rows{{0}, {}};
  for (Node v = 0; v < forest_.at.size(); ++v) {
    for (Count va = offsets[v]; va < offsets[v + 1]; ++va) {
      const double length = lengths_[va].*way;
      if (length * kSurelyShorter < distances[va].*way) {
        rows.all.push_back(
            {length, paths_.empty() ? 0 : paths_[va], targets[va], forest_.at[targets[va]].depth});
      }
    }
    rows.offsets.push_back(rows.all.size());
  }
  return rows;
}

// From the roots down, a shortcut's pairs are shared among the ways that it stands for.
std::vector<double> Hierarchy::unpack(std::span<const double> swept, const Adjacency& rows,
                                      bool links) const {
  std::vector<double> on(lengths_.size());
  std::vector<double> through(rows.nodes());
  std::vector<Count> scratch(forest_.height);
  for (Node v = 0; v < forest_.at.size(); ++v) {
    const Node name = forest_.names[v];
    for (Count kept = up_.offsets[v]; kept < up_.offsets[v + 1]; ++kept)
      on[place_of(name, forest_.names[up_.all[kept].node])] = swept[kept];
    through[name] = swept[up_.all.size() + v];
    forest_.for_each_triangle(v, scratch, [&](Count va, Count vb, Count ab) {
      if (on[ab] == 0 || lengths_[va].up + lengths_[vb].up != lengths_[ab].up) return;
      const double share = on[ab] * (paths_[va] * paths_[vb] / paths_[ab]);
      on[va] += share;
      on[vb] += share;
      through[name] += share;
    });
  }
  if (!links) return through;
  std::vector<double> by_place;
  for (Node u = 0; u < rows.nodes(); ++u) {
    for (const Node v : rows.neighbours(u)) by_place.push_back(u < v ? on[place_of(u, v)] : 0);
  }
  return by_place;
}

}  // namespace netfray::paths
