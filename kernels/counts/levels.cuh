#pragma once

// What a sweep knows of each node without looking at its rows, and the lists of work that follow.
//
// A node is full once every source of a batch has reached it. Its neighbours are then full one
// level later, whatever their other neighbours hold. So a full row is never written or read, and
// with sources that arrive together most of a search is done on one bit for each node and batch.

#include "kernels/counts/bits.cuh"
#include "kernels/counts/sweep_plan.cuh"
#include "kernels/counts/tiles.cuh"
#include "kernels/pace.cuh"

namespace netfray::gpu {

inline constexpr unsigned kLanes = kSweepSources / kBits;  ///< that share a row

/// A node's marks in a group, with one bit for each batch.
struct alignas(8) Arrivals {
  unsigned gained;  ///< in the last level
  unsigned full;

  /// For atomics.
  __device__ unsigned long long word() const { return Count{full} << 32 | gained; }
  __device__ Arrivals operator|(Arrivals other) const {
    return {gained | other.gained, full | other.full};
  }
};

/// The batches in which a node gained in the level before `level`.
struct alignas(8) LastGain {
  unsigned batches;
  Node level;
};

/// Which of a node's two rows holds what has reached it.
enum class Latest : unsigned { even, odd, none };

/// What a node's rows hold in a group, with one bit for each batch.
struct alignas(16) RowState {
  LastGain gain;
  unsigned reached;  ///< by any source
  unsigned odd;      ///< its latest row is the one of the odd levels

  __device__ Latest latest(unsigned batch) const {
    return (reached >> batch & 1) != 0 ? Latest{odd >> batch & 1} : Latest::none;
  }
};

/// A node next to one that gained.
struct alignas(16) Visit {
  Node node;
  Node degree;
  Count first_arc : 62;
  Count latest : 2;
};

/// A node next to a full one.
struct alignas(8) Completion {
  Node node;
  Latest latest;
};

/// A batch's lists. Visits go by who shares a node: a block, a warp, or one row's lanes.
enum List : unsigned { kHubVisits, kWideVisits, kOtherVisits, kCompletions, kLists };

inline constexpr Node kLongestRun = 8;           ///< of tiles that a block takes together
inline constexpr Node kCompletionsInFlight = 4;  ///< for one row's lanes

/// What a block takes from a list at once, and how many tiles that counts for.
struct ListStride {
  Node entries;
  Node tiles;

  constexpr Node tiles_for(Node length) const { return (length + entries - 1) / entries * tiles; }
};

constexpr ListStride stride_of(unsigned list) {
  if (list == kHubVisits) return {1, kLongestRun};
  if (list == kWideVisits) return {kWarps, 2};
  return {kBlock / kLanes * (list == kCompletions ? kCompletionsInFlight : 1), 1};
}

/// For each group, the nodes that may gain in one level. All that do gain are among them.
struct Frontier {
  Node* nodes;    ///< by mark; not written where the list holds all of its component
  Node* lengths;  ///< by group
  Tiles tiles;    ///< of a node for each thread
  Count* arcs;    ///< of the nodes that have a visit or a completion
};

/// The state of the batches that are searched together.
struct Sweep {
  LayoutView graph;
  const SourceBatch* batches;
  const BatchGroup* groups;
  Tiles pull_tiles;  ///< by group
  Count most_pushed_arcs;
  Node* ended_blocks;

  Node level = 0;
  Frontier last;
  Frontier next;

  // By mark.
  Arrivals* arrivals;
  Arrivals* nearby;  ///< the OR over its neighbours; zero between levels
  RowState* row_states;

  // By row.
  Bits* rows = nullptr;
  unsigned* gained;         ///< in a pulled level, a bit for each node that gained in the last
  Visit* visits = nullptr;  ///< a list starts at the number of the first node of its kind
  Completion* completions = nullptr;

  // By batch.
  Node* list_lengths;
  Tiles list_tiles;

  /// Whether all nodes look at their neighbours, or only those that gained tell theirs.
  __device__ bool is_pulled() const { return *last.arcs > most_pushed_arcs; }

  __device__ Bits* rows_of(const SourceBatch& batch) const {
    return rows + Count{2} * batch.first_row * kLanes;
  }
  __device__ Visit* visits_of(const SourceBatch& batch, unsigned list) const {
    return visits + batch.first_row + (list == kWideVisits ? batch.hubs : 0) +
           (list == kOtherVisits ? batch.wide : 0);
  }
};

/// Owns a sweep's memory, and moves its marks from level to level.
class SweepLevels {
 public:
  SweepLevels(LayoutView graph, const SweepPlan& plan, const Limits& limits);

  const Sweep& sweep() const { return sweep_; }

  /// Queues the kernels that make the next level's lists.
  void begin_level();

  /// Waits for the levels so far, and says how many more to queue; 0 if the sweep has ended.
  Node wait_for_levels() const;

 private:
  Arena memory_;
  Sweep sweep_{};
  Count most_levels_;
  unsigned spreading_blocks_;
  unsigned listing_blocks_;
  double arcs_between_waits_;
};

}  // namespace netfray::gpu
