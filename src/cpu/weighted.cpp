// Shortest paths from 16 sources at once, one to a vector lane. Where paths have few hops, a few
// sweeps over the nodes settle them all, with no queue and few branches. Elsewhere a queue orders
// the work, and no node is scanned more often than Dijkstra's method would.

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "cpu/cpu.hpp"
#include "cpu/vectors.hpp"
#include "cpu/weighted_lanes.hpp"

namespace netfray::cpu {
namespace {

using paths::Decay;
using paths::kFar;
using paths::Parts;
using paths::Reach;
using paths::SourceRun;

constexpr int kMaxSweeps = 24;
constexpr Count kArcsPerTest = 8;

// What a thread keeps from one batch to the next.
struct Scratch {
  using Entry = std::pair<double, Node>;
  std::vector<Lanes> distances;
  std::vector<double> keys;  // a node's key in the queue, or kFar
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  Node deep_part = kMaxNodes;  // the first node of the last part that sweeps did not settle
};

template <unsigned Width>
class WeightedSearch {
 public:
  WeightedSearch(const Parts& parts, SourceRun batch, Scratch& scratch)
      : batch_(batch),
        offsets_(parts.rows.offsets.data() + batch.first_node),
        targets_(parts.rows.targets.data()),
        lengths_(parts.rows.lengths.data()),
        parts_(parts),
        scratch_(scratch) {
    if (scratch.distances.size() < batch.nodes) scratch.distances.resize(batch.nodes);
    distances_ = scratch.distances.data();
  }

  // Fills in the entries of the batch's sources.
  void reach(Reach* found) {
    // A sweep takes a node's row for the arcs into it.
    if (parts_.directed || scratch_.deep_part == batch_.first_node || !settle_by_sweeps()) {
      scratch_.deep_part = batch_.first_node;
      settle_by_queue();
    }
    const Lanes closeness = parts_.decay == Decay::inverse ? add_shares<Decay::inverse>()
                                                           : add_shares<Decay::inverse_cube_root>();
    Lanes distances{};
    Lanes farthest{};
    if (!parts_.in_giant.empty()) add_distances(distances, farthest);
    for (unsigned lane = 0; lane < kLanes; ++lane)
      found[batch_.first_node + batch_.source(lane)] = {closeness[lane], distances[lane],
                                                        farthest[lane]};
  }

 private:
  using Distances = LaneVectors<Width>;

  template <Decay kDecay>
  Lanes add_shares() const {
    const double* masses = parts_.masses.data() + batch_.first_node;
    Lanes sums{};
    for (Node v = 0; v < batch_.nodes; ++v) {
#pragma GCC unroll 1  // or GCC would unroll the loop instead of vectorizing it
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        sums[lane] += share(masses[v], distances_[v][lane], kDecay);
      }
    }
    return sums;
  }

  void add_distances(Lanes& sums, Lanes& farthest) const {
    for (Node v = 0; v < batch_.nodes; ++v) {
      if (parts_.in_giant[batch_.first_node + v] == 0) continue;
#pragma GCC unroll 1
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        const double distance = distances_[v][lane] < kFar ? distances_[v][lane] : 0;
        sums[lane] += distance;
        farthest[lane] = distance > farthest[lane] ? distance : farthest[lane];
      }
    }
  }

  void reset() {
    for (Node v = 0; v < batch_.nodes; ++v) Distances(kFar).store(distances_[v]);
    for (unsigned lane = 0; lane < kLanes; ++lane) distances_[batch_.source(lane)][lane] = 0;
  }

  bool settle_by_sweeps() {
    reset();
    Lanes nearest;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      const Node source = batch_.source(lane);
      nearest[lane] = lengths_[offsets_[source]];
      for (Count arc = offsets_[source]; arc < offsets_[source + 1]; ++arc) {
        distances_[targets_[arc]][lane] = lengths_[arc];
      }
    }
    if (batch_.nodes == 2) return true;
    for (int sweeps = 0; sweeps < kMaxSweeps; ++sweeps) {
      if (!sweep(Distances(nearest), sweeps % 2 == 0)) return true;
    }
    return false;
  }

  // Each node takes the best that its neighbours offer. Says whether any distance fell.
  bool sweep(const Distances& nearest, bool forward) {
    Distances change(0);
    for (Node i = 0; i < batch_.nodes; ++i) {
      const Node v = forward ? i : batch_.nodes - 1 - i;
      const Distances old(distances_[v]);
      Distances best = old;
      const Count end = offsets_[v + 1];
      for (Count arc = offsets_[v]; arc < end;) {
        for (const Count stop = std::min(arc + kArcsPerTest, end); arc < stop; ++arc) {
          best.lower_to(Distances(distances_[targets_[arc]]) + lengths_[arc]);
        }
        // Direct arcs are counted already. Any other path is at least a source's shortest arc
        // plus this one, and the remaining arcs are longer still.
        if (arc < end && (nearest + lengths_[arc] - best).least() >= 0) break;
      }
      change.lower_to(best - old);
      best.store(distances_[v]);
    }
    return change.least() < 0;
  }

  // A node's key is the least of its distances that it has yet to pass on.
  void settle_by_queue() {
    reset();
    scratch_.keys.assign(batch_.nodes, kFar);
    for (unsigned lane = 0; lane < kLanes; ++lane) enqueue(batch_.source(lane), 0);
    while (!scratch_.queue.empty()) {
      const auto [key, v] = scratch_.queue.top();
      scratch_.queue.pop();
      if (key != scratch_.keys[v]) continue;
      scratch_.keys[v] = kFar;
      for (Count arc = offsets_[v]; arc < offsets_[v + 1]; ++arc) follow(v, arc);
    }
  }

  void enqueue(Node v, double key) {
    if (key < scratch_.keys[v]) scratch_.queue.emplace(scratch_.keys[v] = key, v);
  }

  // Passes a node's distances along an arc, and on up to a fork.
  void follow(Node from, Count arc) {
    for (Distances offer(distances_[from]);;) {
      const Node v = targets_[arc];
      offer = offer + lengths_[arc];
      const Distances old(distances_[v]);
      const double key = offer.least_below(old, kFar);
      if (key == kFar) return;
      offer.lower_to(old);
      offer.store(distances_[v]);
      arc = paths::onward_arc(offsets_, targets_, from, v);
      if (arc == paths::kFork) enqueue(v, key);
      if (arc >= paths::kFork) return;
      from = v;
    }
  }

  SourceRun batch_;
  const Count* offsets_;
  const Node* targets_;
  const double* lengths_;
  const Parts& parts_;
  Scratch& scratch_;
  Lanes* distances_;
};

}  // namespace

std::vector<Reach> reach(const Workers& workers, const Parts& parts) {
  const Vectors vectors = usable_vectors();
  const std::vector<SourceRun> batches =
      paths::batches_of(parts.starts, kLanes, parts.sources, parts.searched);
  std::vector<Reach> found(parts.rows.nodes());
  workers.for_each_with(batches.size(), [&]() -> Workers::Task {
    return [&, scratch = Scratch()](std::size_t i) mutable {
      with_vectors(vectors, [&]<class Set>(Set) {
        WeightedSearch<Set::kWidth>(parts, batches[i], scratch).reach(found.data());
      });
    };
  });
  return found;
}

}  // namespace netfray::cpu
