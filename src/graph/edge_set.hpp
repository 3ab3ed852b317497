#pragma once

#include <algorithm>
#include <bit>

#include "core/random.hpp"
#include "netfray/graph.hpp"

namespace netfray {

/// Edges, or arcs, in a table with linear probing. Unlike a library's set, it can fetch
/// an edge's place ahead of time, which is most of the speed of randomization.
class EdgeSet {
 public:
  EdgeSet(std::span<const Edge> edges, const Workers& workers, bool directed = false)
      : slots_(3 * edges.size() + 2), directed_(directed) {
    for (Count i = 0; i < edges.size(); ++i) {
      if (i % (1 << 16) == 0) workers.throw_if_stopped();
      insert(edges[i]);
    }
  }

  void prefetch(Edge edge) const { __builtin_prefetch(&slots_[home(key(edge))]); }
  bool contains(Edge edge) const { return slots_[find(key(edge))] != kFree; }

  void replace(Edge& edge, Edge replacement) {
    erase(edge);
    insert(replacement);
    edge = replacement;
  }

 private:
  static constexpr Count kFree = 0;  // the key of a loop

  Count key(Edge edge) const {
    const Count as_given = Count{edge.u} << 32 | edge.v;
    return directed_ ? as_given : std::min(as_given, std::rotl(as_given, 32));
  }
  Count home(Count key) const {
    constexpr Count kGolden = 0x9e3779b97f4a7c15;
    const Count mixed = key * kGolden;
    return to_below((mixed ^ mixed >> 32) * kGolden, slots_.size());
  }
  Count next(Count slot) const { return slot + 1 == slots_.size() ? 0 : slot + 1; }
  Count find(Count key) const {
    Count slot = home(key);
    while (slots_[slot] != kFree && slots_[slot] != key) slot = next(slot);
    return slot;
  }

  void insert(Edge edge) { slots_[find(key(edge))] = key(edge); }

  // Later keys of the same run move up into the hole, where a search for them passes it.
  void erase(Edge edge) {
    Count hole = find(key(edge));
    for (Count slot = next(hole); slots_[slot] != kFree; slot = next(slot)) {
      if (slot - home(slots_[slot]) < slot - hole) continue;
      slots_[hole] = slots_[slot];
      hole = slot;
    }
    slots_[hole] = kFree;
  }

  std::vector<Count> slots_;
  bool directed_;
};

}  // namespace netfray
