#pragma once

// The search of components whose rows lie in device memory, over many batches of 1,024 sources.
// Each level makes its lists, then ORs into the listed nodes' rows those of the neighbours that
// gained in the level before.
//
// A node has two rows. It writes one only when it gains, the one of the level's parity, so readers
// of the last level's rows never meet a writer, and rows need no clearing.

#include "kernels/counts/levels.cuh"

namespace netfray::gpu {

/// A batch's sources go round the lanes of a row, so that even a few give all lanes the same work.
__device__ inline unsigned source_at(unsigned lane, unsigned bit) { return bit * kLanes + lane; }

/// This thread's part of a row that no source has reached.
__device__ inline Bits blank_row(Node sources) {
  return bits_from(static_cast<int>((sources + kLanes - 1 - threadIdx.x % kLanes) / kLanes));
}

// A block owns a batch. A row's lanes own one source at a time, and write its row of level 0.
template <class Tally>
__global__ void seed_sources(Sweep sweep, Tally tally) {
  const SourceBatch batch = sweep.batches[blockIdx.x];
  const unsigned lane = threadIdx.x % kLanes;
  Count arcs = 0;
  for (Node source = threadIdx.x / kLanes; source < batch.sources; source += kBlock / kLanes) {
    const Node v = sweep.graph.order[batch.first_node + batch.first_source + source];
    const bool own = source % kLanes == lane;
    const auto bit = static_cast<int>(source / kLanes);
    sweep.rows_of(batch)[Count{v} * kLanes + lane] =
        blank_row(batch.sources) | (own ? bits_from(bit) & ~bits_from(bit + 1) : Bits{});
    if (!own) continue;
    const Node position = batch.first_node + v;
    arcs += sweep.graph.offsets[position + 1] - sweep.graph.offsets[position];
    atomicOr(&sweep.arrivals[batch.first_mark + v].gained, batch.mark_bit);
    tally.seed(blockIdx.x, lane * kBits + bit, sweep.graph.leaves[position]);
  }
  warp_add(sweep.next.arcs, arcs);
}

/// One batch in one level, as a thread sees it.
struct BatchInLevel {
  const Node* targets;
  const Node* leaves;
  Bits* rows;  ///< starts at this thread's part of a row
  Arrivals* arrivals;
  const RowState* row_states;
  const unsigned* gained;  ///< null unless the level is pulled
  Node number;             ///< of the level
  Node nodes;
  Node sources;
  unsigned mark_bit;

  __device__ BatchInLevel(const Sweep& sweep, const SourceBatch& batch)
      : targets(sweep.graph.targets),
        leaves(sweep.graph.leaves + batch.first_node),
        rows(sweep.rows_of(batch) + threadIdx.x % kLanes),
        arrivals(sweep.arrivals + batch.first_mark),
        row_states(sweep.row_states + batch.first_mark),
        gained(sweep.is_pulled() ? sweep.gained + batch.first_row / kWarp : nullptr),
        number(sweep.level),
        nodes(batch.nodes),
        sources(batch.sources),
        mark_bit(batch.mark_bit) {}

  __device__ Bits* row(Node v, bool odd) const {
    return rows + Count{odd ? nodes + v : v} * kLanes;
  }
  __device__ Bits* next_row(Node v) const { return row(v, number % 2 != 0); }
  __device__ const Bits* last_row(Node v) const { return row(v, number % 2 == 0); }
  __device__ Bits before(Node v, Latest latest) const {
    return latest != Latest::none ? *row(v, latest == Latest::odd) : blank_row(sources);
  }
  /// In the last level. The bitmap stays in the cache, but only a pulled level writes it.
  __device__ bool has_gained(Node v) const {
    if (gained != nullptr) return (__ldg(gained + v / kWarp) >> v % kWarp & 1) != 0;
    const auto [batches, level] = __ldg(reinterpret_cast<const uint2*>(&row_states[v].gain));
    return level == number && (batches & mark_bit) != 0;
  }
};

// ORs the rows of the neighbours that gained. Each thread of the team looks at one neighbour at
// a time.
template <unsigned kTeam>
__device__ Bits gather(const BatchInLevel& level, Visit entry) {
  constexpr unsigned kInFlight = 4;
  const Node* const targets = level.targets + entry.first_arc;
  const auto target = [&](Node k) { return k < entry.degree ? __ldg(targets + k) : kNoNode; };
  Bits row{};
  Node k = threadIdx.x % kTeam;
  for (Node following = target(k); __any_sync(kAllLanes, following != kNoNode) != 0;) {
    Node u = following;
    following = target(k += kTeam);
    if (u != kNoNode && !level.has_gained(u)) u = kNoNode;
    const unsigned wanted = __ballot_sync(kAllLanes, u != kNoNode);
#pragma unroll
    for (unsigned first = 0; first < kLanes; first += kInFlight) {
      if ((wanted & 0x01010101U * bits_below(kInFlight) << first) == 0) continue;
      Bits loaded[kInFlight];
#pragma unroll
      for (unsigned j = 0; j < kInFlight; ++j) {
        const Node w = __shfl_sync(kAllLanes, u, static_cast<int>(first + j), kLanes);
        loaded[j] = w != kNoNode ? __ldg(level.last_row(w)) : Bits{};
      }
#pragma unroll
      for (const Bits& bits : loaded) row = row | bits;
    }
  }
  return row;
}

// A team owns a node. One with none to visit idles along with its warp, on a node of degree 0.
template <unsigned kTeam, class Tally>
__device__ void visit(const BatchInLevel& level, Visit entry, Tally& tally) {
  const Node v = entry.node;
  const Bits before = level.before(v, static_cast<Latest>(entry.latest));
  const Node leaves = __ldg(level.leaves + v);
  const Bits after = before | team_or<kTeam, kLanes>(gather<kTeam>(level, entry));

  const Bits arrived = after & ~before;
  const unsigned row_lanes = bits_below(kLanes) << (lane_index() / kLanes * kLanes);
  const bool gained = (__ballot_sync(kAllLanes, any_set(arrived)) & row_lanes) != 0;
  const bool full = (__ballot_sync(kAllLanes, !all_set(after)) & row_lanes) == 0;
  if (!gained || threadIdx.x % kTeam >= kLanes) return;
  if (!full) *level.next_row(v) = after;
  tally.add(v, leaves, arrived);
  if (threadIdx.x % kTeam == 0) {
    atomicOr(reinterpret_cast<unsigned long long*>(level.arrivals + v),
             Arrivals{level.mark_bit, full ? level.mark_bit : 0}.word());
  }
}

/// Some consecutive tiles of a batch, or entries of one of its lists.
struct ListRange {
  Node begin;
  Node end;
};

// The entries of a list that start in these tiles, which then count from the next list.
template <List kList>
__device__ ListRange take_entries(ListRange& tiles, Node length) {
  constexpr ListStride kStride = stride_of(kList);
  const auto take = [&](Node& tile) {
    const Node own = min(tile, kStride.tiles_for(length));
    tile -= own;
    return min((own + kStride.tiles - 1) / kStride.tiles * kStride.entries, length);
  };
  return {take(tiles.begin), take(tiles.end)};
}

// For a whole block. Each team loads its next entry while it visits one.
template <unsigned kTeam, class Tally>
__device__ void visit_list(const BatchInLevel& level, const Visit* list, ListRange range,
                           Tally& tally) {
  constexpr unsigned kTogether = kTeam < kWarp ? kWarp : kTeam;
  const auto entry_at = [&](Node first) {
    const Node i = first + threadIdx.x % kTogether / kTeam;
    return i < range.end ? list[i] : Visit{.latest = static_cast<Count>(Latest::none)};
  };
  Node first = range.begin + threadIdx.x / kTogether * (kTogether / kTeam);
  if (first >= range.end) return;
  for (Visit entry = entry_at(first); first < range.end;) {
    first += kBlock / kTeam;
    const Visit following = entry_at(first);
    visit<kTeam>(level, entry, tally);
    entry = following;
  }
}

// A row's lanes own a few nodes at a time, at which all that was missing arrives.
template <class Tally>
__device__ void complete_list(const BatchInLevel& level, const Completion* list, ListRange range,
                              Tally& tally) {
  constexpr unsigned kInFlight = kCompletionsInFlight;
  constexpr unsigned kTeams = kWarp / kLanes;
  for (Node first = range.begin + warp_index() * kTeams * kInFlight + lane_index() / kLanes;
       first < range.end; first += kWarps * kTeams * kInFlight) {
    Completion entries[kInFlight];
    Bits before[kInFlight];
    Node leaves[kInFlight];
#pragma unroll
    for (unsigned j = 0; j < kInFlight; ++j)
      entries[j] = list[min(first + j * kTeams, range.end - 1)];
#pragma unroll
    for (unsigned j = 0; j < kInFlight; ++j) {
      before[j] = level.before(entries[j].node, entries[j].latest);
      leaves[j] = __ldg(level.leaves + entries[j].node);
    }
#pragma unroll
    for (unsigned j = 0; j < kInFlight; ++j)
      if (first + j * kTeams < range.end) tally.add(entries[j].node, leaves[j], ~before[j]);
  }
}

// For a whole block.
template <class Tally>
__device__ void advance_batch(const Sweep& sweep, Node number, ListRange tiles, Tally& tally) {
  const SourceBatch batch = sweep.batches[number];
  const BatchInLevel level(sweep, batch);
  const auto [hubs, wide, others, completions] =
      __ldg(reinterpret_cast<const uint4*>(sweep.list_lengths) + number);
  if ((hubs | wide) != 0) {
    visit_list<kBlock>(level, sweep.visits_of(batch, kHubVisits),
                       take_entries<kHubVisits>(tiles, hubs), tally);
    visit_list<kWarp>(level, sweep.visits_of(batch, kWideVisits),
                      take_entries<kWideVisits>(tiles, wide), tally);
  }
  visit_list<kLanes>(level, sweep.visits_of(batch, kOtherVisits),
                     take_entries<kOtherVisits>(tiles, others), tally);
  complete_list(level, sweep.completions + batch.first_row,
                take_entries<kCompletions>(tiles, completions), tally);
}

// One level of all batches. A block owns a run of tiles at a time. The grid moves through the
// batches in order, so that the rows in use fit in L2.
template <class Tally>
__global__ void __launch_bounds__(kBlock, 4) advance(Sweep sweep, Tally tally) {
  const Tiles tiles = sweep.list_tiles;
  const Node total = tiles.total();
  if (blockIdx.x >= total) return;
  const Node run = min((total + gridDim.x - 1) / gridDim.x, kLongestRun);
  Node number = kNoNode;
  for (Node first = blockIdx.x * run; first < total; first += gridDim.x * run) {
    const Node end = min(first + run, total);
    for (Node tile = first; tile < end; tile = tiles.before[number + 1]) {
      if (const Node next = tiles.list_of(tile); next != number) {
        if (number != kNoNode) tally.end_batch(sweep, number);
        tally.begin_batch(sweep, number = next);
      }
      advance_batch(sweep, number, {tile - tiles.before[number], end - tiles.before[number]},
                    tally);
    }
  }
  if (number == kNoNode) return;
  tally.end_batch(sweep, number);
  tally.end_level(sweep);
}

/// A tally is told what arrives where. Each thread has a copy, and overrides the hooks it needs.
/// Those for batches and levels are called by whole blocks.
struct IdleTally {
  __device__ void seed(Node /*batch*/, unsigned /*bit of the row*/, Node /*leaves*/) {}
  __device__ void end_batch(const Sweep& /*sweep*/, Node /*batch*/) {}
  __device__ void end_level(const Sweep& /*sweep*/) {}
};

/// Searches all batches of a plan at once.
template <class Tally>
void run_sweep(LayoutView graph, const SweepPlan& plan, Tally tally, const CountContext& context) {
  constexpr Node kFirstLevels = 8;
  SweepLevels levels(graph, plan, context.limits);
  const unsigned blocks = std::min(resident_blocks(advance<Tally>), plan.rows * kLanes / kBlock);
  launch(seed_sources<Tally>, {dim3(plan.batches.size())}, levels.sweep(), tally);
  for (Node ahead = kFirstLevels; ahead != 0; ahead = levels.wait_for_levels()) {
    for (; ahead != 0; --ahead) {
      context.workers.throw_if_stopped();
      levels.begin_level();
      launch(advance<Tally>, {dim3(blocks)}, levels.sweep(), tally);
    }
  }
}

}  // namespace netfray::gpu
