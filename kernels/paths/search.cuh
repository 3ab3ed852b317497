#pragma once

// Shortest paths from 32 sources at once. A block owns the batch, a warp one node at a time, and a
// lane one source. Distances only fall, and each value that one takes is some path's length, so a
// read that races with a write is at worst out of date; the writer then asks for another round.

#include <bit>
#include <limits>

#include "compute/paths.hpp"
#include "kernels/warp.cuh"

namespace netfray::gpu {

/// The arcs that a sweep takes at a time.
inline constexpr Count kSweptArcs = 8;

/// The graph that a batch is searched in.
struct SearchedGraph {
  const Count* offsets;
  const Node* targets;
  const double* lengths;
  Node nodes;
  const Node* members;  ///< the nodes that paths may use, in the batch's numbering; null for all
  bool directed;

  /// A sweep takes a node's row for the arcs into it.
  constexpr bool suits_sweeps(Count arcs) const { return !directed && arcs >= kSweptArcs * nodes; }
  __device__ Node member(Node i) const { return members != nullptr ? members[i] : i; }
  __device__ Count degree(Node v) const { return offsets[v + 1] - offsets[v]; }
};

/// Where a batch's search stands between two launches. Starts as zeros.
struct SearchState {
  enum class Stage : unsigned { unstarted, sweeps, queue, settled };
  Stage stage;
  Node rounds;   ///< the whole sweeps so far, or the rounds of the queue
  Node swept;    ///< nodes of the present sweep
  Node waiting;  ///< in the queue
  bool fell;     ///< in the present sweep
};

class BlockSearch {
 public:
  /// Of scratch, for each node of the graph.
  static constexpr Count kDoubles = kWarp;
  static constexpr Count kWords = 4;

  __device__ BlockSearch(SearchedGraph graph, paths::SourceRun batch, double* doubles, Node* words)
      : graph_(graph), batch_(batch), distances_(doubles), keys_(words) {}

  /// Carries on until the search is settled, or has followed about `allowed_arcs`.
  __device__ SearchState run(SearchState state, Count allowed_arcs) {
    const Count arcs = graph_.offsets[graph_.nodes] - graph_.offsets[0];
    const auto mean_degree = static_cast<Node>(divide_up(arcs, graph_.nodes));
    nodes_left_ = static_cast<Node>(std::clamp<Count>(allowed_arcs / mean_degree, 1, kMaxNodes));
    if (state.stage == Stage::unstarted)
      state = graph_.suits_sweeps(arcs) ? start_sweeps() : start_queue();
    if (state.stage == Stage::sweeps) state = settle_by_sweeps(state);
    if (state.stage == Stage::queue) state = settle_by_queue(state);
    return state;
  }

  /// The first warp adds up the distances to the giant's nodes, in their order.
  __device__ void add_distances(const char* in_giant, paths::Reach* sums) const {
    if (has_sum()) {
      paths::Reach& own = sums[batch_.source(lane_index())];
      double sum = 0;
      double farthest = 0;
      for (Node v = 0; v < batch_.nodes; ++v) {
        const double value = in_giant[v] != 0 && distance(v) < kFar ? distance(v) : 0;
        sum += value;
        farthest = fmax(farthest, value);
      }
      own.distances = sum;
      own.farthest = farthest;
    }
    __syncthreads();
  }

  /// The first warp adds up the shares, in the members' order. Spoils the distances.
  __device__ void add_shares(const double* masses, paths::Decay decay, paths::Reach* sums) {
    for (Node i = warp_index(); i < batch_.nodes; i += warps()) {
      double& value = distance(graph_.member(i));
      value = share(masses[i], value, decay);
    }
    __syncthreads();
    if (!has_sum()) return;
    double sum = 0;
#pragma unroll 8
    for (Node i = 0; i < batch_.nodes; ++i) sum += distance(graph_.member(i));
    sums[batch_.source(lane_index())].closeness = sum;
  }

 private:
  using Stage = SearchState::Stage;

  static constexpr double kFar = paths::kFar;
  // The distance of a node that is no member. As every comparison with it fails, no path enters it.
  static constexpr double kOutside = std::numeric_limits<double>::quiet_NaN();
  static constexpr Node kIdle = std::numeric_limits<Node>::max();
  static constexpr Node kMaxSweeps = 32;

  __device__ static unsigned warps() { return blockDim.x / kWarp; }

  __device__ bool has_sum() const {
    return warp_index() == 0 && batch_.first_source + lane_index() < batch_.sources;
  }
  __device__ Node source(unsigned which) const { return graph_.member(batch_.source(which)); }
  __device__ double& distance(Node v, unsigned which = lane_index()) const {
    return distances_[Count{v} * kWarp + which];
  }

  __device__ void reset() {
    if (graph_.members != nullptr) {
      for (Node v = warp_index(); v < graph_.nodes; v += warps()) distance(v) = kOutside;
      __syncthreads();
    }
    const Node own = batch_.source(lane_index());
    for (Node i = warp_index(); i < batch_.nodes; i += warps()) {
      distance(graph_.member(i)) = i == own ? 0 : kFar;
    }
    __syncthreads();
  }

  // A step of fewer nodes takes as long as one that gives each warp a node.
  __device__ void spend(Node nodes) { nodes_left_ -= min(max(nodes, warps()), nodes_left_); }

  __device__ SearchState start_sweeps() {
    reset();
    for (unsigned which = warp_index(); which < kWarp; which += warps()) {
      const Count* row = graph_.offsets + source(which);
      for (Count arc = row[0] + lane_index(); arc < row[1]; arc += kWarp) {
        double& direct = distance(graph_.targets[arc], which);
        if (direct == kFar) direct = graph_.lengths[arc];
      }
    }
    __syncthreads();
    return {.stage = Stage::sweeps};
  }

  // Where paths have few hops. The queue starts afresh if the sweeps allowed are not enough.
  __device__ SearchState settle_by_sweeps(SearchState state) {
    const double nearest = graph_.lengths[graph_.offsets[source(lane_index())]];
    while (nodes_left_ > 0) {
      const Node end = state.swept + min(batch_.nodes - state.swept, max(nodes_left_, warps()));
      bool fell = state.fell;
      for (Node i = state.swept + warp_index(); i < end; i += warps()) {
        fell |= pull(graph_.member(state.rounds % 2 == 0 ? i : batch_.nodes - 1 - i), nearest);
      }
      state.fell = __syncthreads_or(fell) != 0;
      spend(end - std::exchange(state.swept, end));
      if (end < batch_.nodes) break;
      if (!state.fell) return {.stage = Stage::settled};
      state = {.stage = Stage::sweeps, .rounds = state.rounds + 1};
      if (state.rounds == kMaxSweeps) return start_queue();
    }
    return state;
  }

  // A node takes the best that its neighbours offer. Says whether its distance fell.
  __device__ bool pull(Node v, double nearest) {
    const double old = distance(v);
    double best = old;
    const Count first = graph_.offsets[v];
    const auto last = static_cast<Node>(graph_.degree(v) - 1);
    const Node* targets = graph_.targets + first;
    const double* lengths = graph_.lengths + first;
    // Direct arcs are counted already. Any other path is at least a source's shortest arc plus this
    // one, and the rest of the row is longer still.
    for (Node i = 0; i <= last && __any_sync(kAllLanes, nearest + lengths[i] < best);
         i += kSweptArcs) {
#pragma unroll
      for (Node j = 0; j < kSweptArcs; ++j) {
        const Node arc = min(i + j, last);
        const double offer = distance(targets[arc]) + lengths[arc];
        if (offer < best) best = offer;
      }
    }
    if (best < old) distance(v) = best;
    return best < old;
  }

  // Two lists of waiting nodes take turns, and a third holds those that a round takes.
  __device__ Node* node_list(Node which) const { return keys_ + Count{which + 1} * graph_.nodes; }

  __device__ SearchState start_queue() {
    const Node sources = min(batch_.sources - batch_.first_source, kWarp);
    for (Node v = threadIdx.x; v < graph_.nodes; v += blockDim.x) keys_[v] = kIdle;
    reset();
    if (threadIdx.x < sources) {
      keys_[source(lane_index())] = 0;
      node_list(0)[lane_index()] = source(lane_index());
    }
    return {.stage = Stage::queue, .waiting = sources};
  }

  // A waiting node's key is the high word of the least distance that it has yet to pass on. Each
  // round takes the nodes up to a sampled key: near enough to Dijkstra's order that few are taken
  // often, with no step width to fit to the weights.
  __device__ SearchState settle_by_queue(SearchState state) {
    __shared__ Node waiting_count;
    __shared__ Node taken_count;
    Node* const taken = node_list(2);
    for (__syncthreads(); state.waiting > 0 && nodes_left_ > 0; ++state.rounds) {
      const Node count = state.waiting;
      const Node* const waiting = node_list(state.rounds % 2);
      const Node limit =
          count <= warps() ? kIdle : min(keys_[waiting[count / 4]], keys_[waiting[count / 4 * 3]]);
      __syncthreads();
      if (threadIdx.x == 0) waiting_count = taken_count = 0;
      __syncthreads();
      const List later{node_list(1 - state.rounds % 2), &waiting_count};
      for (Node i = threadIdx.x; i < count; i += blockDim.x) {
        const Node v = waiting[i];
        const bool take = keys_[v] <= limit;
        if (take) keys_[v] = kIdle;
        (take ? List{taken, &taken_count} : later).append(v);
      }
      __syncthreads();
      for (Node i = warp_index(); i < taken_count; i += warps()) {
        const Node v = taken[i];
        const double own = distance(v);
        for (Count arc = graph_.offsets[v], end = graph_.offsets[v + 1]; arc < end; ++arc) {
          follow(v, arc, own, later);
        }
      }
      __syncthreads();
      state.waiting = waiting_count;
      spend(taken_count);
    }
    return state.waiting > 0 ? state : SearchState{.stage = Stage::settled};
  }

  struct List {
    Node* nodes;
    Node* count;
    __device__ void append(Node v) const { nodes[atomicAdd(count, 1U)] = v; }
  };

  // Passes a node's distances along an arc, and on up to a fork.
  __device__ void follow(Node from, Count arc, double offer, List later) {
    for (;;) {
      const Node v = graph_.targets[arc];
      offer += graph_.lengths[arc];
      const bool lower = offer < distance(v);
      if (!__any_sync(kAllLanes, lower)) return;
      // Positive doubles are in the order of their bits.
      const auto bits = std::bit_cast<unsigned long long>(offer);
      if (lower) atomicMin(reinterpret_cast<unsigned long long*>(&distance(v)), bits);
      arc = paths::onward_arc(graph_.offsets, graph_.targets, from, v);
      if (arc == paths::kFork) {
        const Node own = lower ? static_cast<Node>(bits >> 32) : kIdle;
        const Node key = warp_reduce(own, [](Node a, Node b) { return min(a, b); });
        if (lane_index() == 0 && atomicMin(&keys_[v], key) == kIdle) later.append(v);
      }
      if (arc >= paths::kFork) return;
      from = v;
    }
  }

  SearchedGraph graph_;
  paths::SourceRun batch_;
  double* distances_;
  Node* keys_;           // followed by three lists of nodes
  Node nodes_left_ = 0;  // whose arcs this launch may still follow
};

}  // namespace netfray::gpu
