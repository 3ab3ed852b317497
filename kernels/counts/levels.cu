#include "kernels/counts/levels.cuh"

namespace netfray::gpu {
namespace {

// A group of batches, as a block sees it.
struct GroupInLevel {
  Node number;
  BatchGroup group;
  SourceBatch first;
  const Count* offsets;

  __device__ GroupInLevel(const Sweep& sweep, Node which)
      : number(which),
        group(sweep.groups[which]),
        first(sweep.batches[group.first_batch]),
        offsets(sweep.graph.offsets + first.first_node) {}

  __device__ Node mark(Node v) const { return first.first_mark + v; }

  // This thread's node in a tile of the frontier, if it has one.
  __device__ Node node_in(const Frontier& frontier, Node tile) const {
    const Node i = tile * kBlock + threadIdx.x;
    const Node length = frontier.lengths[number];
    if (i >= length) return kNoNode;
    return length == first.nodes ? i : frontier.nodes[mark(i)];
  }

  // Of the b-th batch, only the rows differ from the first's.
  __device__ SourceBatch batch(unsigned b) const {
    SourceBatch moved = first;
    moved.first_row += b * first.rows();
    return moved;
  }
};

// Notes that a node wrote its rows of the last level in these batches.
__device__ RowState record_gain(const Sweep& sweep, Node mark, unsigned gained) {
  RowState state = sweep.row_states[mark];
  if (gained == 0) return state;
  state.gain = {gained, sweep.level};
  state.reached |= gained;
  state.odd = sweep.level % 2 == 0 ? state.odd | gained : state.odd & ~gained;
  sweep.row_states[mark] = state;
  return state;
}

// A team of threads owns one of the nodes from `first` to `end`, and ORs its neighbours' arrivals.
template <unsigned kTeam>
__device__ void pull_nodes(const Sweep& sweep, const GroupInLevel& group, Node first, Node end) {
  const Node v = first + threadIdx.x / kTeam;
  if (v >= end) return;
  const Arrivals* const arrivals = sweep.arrivals + group.mark(0);
  Arrivals nearby{};
  if (__popc(arrivals[v].full) < group.group.batches) {
    const Count last = group.offsets[v + 1];
#pragma unroll 4
    for (Count a = group.offsets[v] + threadIdx.x % kTeam; a < last; a += kTeam)
      nearby = nearby | arrivals[sweep.graph.targets[a]];
  }
  nearby = team_or<kTeam>(nearby);
  if (threadIdx.x % kTeam == 0) sweep.nearby[group.mark(v)] = nearby;
}

constexpr Node wide_tiles(const SourceBatch& batch) {
  return divide_up(batch.wide - batch.hubs, kWarps);
}

constexpr Node pull_tiles(const SourceBatch& batch) {
  return batch.hubs + wide_tiles(batch) + divide_up(batch.nodes - batch.wide, kBlock);
}

// A block owns a hub, a warp a wide node, and a thread any other.
__device__ void pull_tile(const Sweep& sweep, const GroupInLevel& group, Node tile) {
  const SourceBatch& batch = group.first;
  const Node first_other = batch.hubs + wide_tiles(batch);
  if (tile < batch.hubs) {
    pull_nodes<kBlock>(sweep, group, tile, batch.hubs);
  } else if (tile < first_other) {
    pull_nodes<kWarp>(sweep, group, batch.hubs + (tile - batch.hubs) * kWarps, batch.wide);
  } else {
    pull_nodes<1>(sweep, group, batch.wide + (tile - first_other) * kBlock, batch.nodes);
  }
}

// For a whole warp. Adds the nodes of the lanes that have one to the group's next frontier.
__device__ void join_frontier(const Sweep& sweep, const GroupInLevel& group, Node v) {
  const unsigned joining = __ballot_sync(kAllLanes, v != kNoNode);
  if (joining == 0) return;
  Node start = 0;
  if (lane_index() == 0) start = atomicAdd(sweep.next.lengths + group.number, __popc(joining));
  const Node place = __shfl_sync(kAllLanes, start, 0) + __popc(joining & bits_below(lane_index()));
  if (v != kNoNode) sweep.next.nodes[group.mark(place)] = v;
}

// A thread owns a node of the last frontier, and then one at a time of the arcs of the tile's nodes
// that gained. Whoever first tells a neighbour puts it on the next frontier.
__device__ void push_tile(const Sweep& sweep, const GroupInLevel& group, Node tile) {
  __shared__ Node arcs_before[kBlock];
  __shared__ Count first_arcs[kBlock];
  __shared__ Arrivals told[kBlock];
  const Node v = group.node_in(sweep.last, tile);
  const Arrivals own = v != kNoNode ? sweep.arrivals[group.mark(v)] : Arrivals{};
  Count first_arc = 0;
  Node degree = 0;
  if (own.gained != 0) {
    record_gain(sweep, group.mark(v), own.gained);
    sweep.arrivals[group.mark(v)].gained = 0;
    first_arc = group.offsets[v];
    degree = group.offsets[v + 1] - first_arc;
  }
  const BlockSum arcs = block_sum(degree);
  arcs_before[threadIdx.x] = arcs.before;
  first_arcs[threadIdx.x] = first_arc - arcs.before;
  told[threadIdx.x] = own;
  __syncthreads();
  for (Node a = threadIdx.x; a - lane_index() < arcs.total; a += kBlock) {
    Node joins = kNoNode;
    if (a < arcs.total) {
      const Node owner = last_at_most(kBlock, a, [&](Node i) { return arcs_before[i]; });
      const Node u = sweep.graph.targets[first_arcs[owner] + a];
      auto* const nearby = reinterpret_cast<unsigned long long*>(sweep.nearby + group.mark(u));
      if ((told[owner].gained & ~sweep.arrivals[group.mark(u)].full) != 0 &&
          atomicOr(nearby, told[owner].word()) == 0)
        joins = u;
    }
    join_frontier(sweep, group, joins);
  }
}

// Tells each node what has arrived at its neighbours, and makes the next frontier.
__global__ void spread_arrivals(Sweep sweep) {
  const bool pulled = sweep.is_pulled();
  const auto spread = [&](Node number, Node tile) {
    const GroupInLevel group(sweep, number);
    pulled ? pull_tile(sweep, group, tile) : push_tile(sweep, group, tile);
  };
  const auto finish = [&] {
    sweep.next.tiles.number([&](Node group) -> Node {
      Node* const length = sweep.next.lengths + group;
      if (!pulled) return divide_up(__ldcg(length), kBlock);
      *length = sweep.batches[sweep.groups[group].first_batch].nodes;
      return divide_up(*length, kBlock);
    });
    for (Node i = threadIdx.x; i < sweep.list_tiles.lists * kLists; i += kBlock)
      sweep.list_lengths[i] = 0;
    if (threadIdx.x == 0) *sweep.next.arcs = 0;
  };
  const Tiles tiles{pulled ? sweep.pull_tiles.before : sweep.last.tiles.before,
                    sweep.pull_tiles.lists};
  tiles.share(sweep.ended_blocks, spread, finish);
}

// Bit j of lane i becomes bit i of lane j.
__device__ unsigned transpose(unsigned word) {
  unsigned low = 0xffff;
#pragma unroll
  for (unsigned step = kWarp / 2; step != 0; step /= 2, low ^= low << step) {
    const unsigned other = __shfl_xor_sync(kAllLanes, word, step);
    word = (lane_index() & step) == 0 ? (word & low) | (other & low) << step
                                      : (word & ~low) | (other & ~low) >> step;
  }
  return word;
}

// Lane b holds the warp's nodes that go on a list of batch b, and where they start in it. Calls
// put(b, place) in the lane of each such node.
template <class Put>
__device__ void append(unsigned nodes, Node start, Put put) {
  for (unsigned left = __ballot_sync(kAllLanes, nodes != 0); left != 0; left &= left - 1) {
    const auto b = static_cast<int>(lowest_bit(left));
    const unsigned lanes = __shfl_sync(kAllLanes, nodes, b);
    const Node place = __shfl_sync(kAllLanes, start, b) + __popc(lanes & bits_below(lane_index()));
    if ((lanes >> lane_index() & 1) != 0) put(b, place);
  }
}

// The batches in which a node goes on a list.
struct Listing {
  unsigned gained = 0;  // in the last level, if no push has taken that already
  unsigned visited = 0;
  unsigned completed = 0;
  RowState state{};
};

__device__ Listing move_marks_on(const Sweep& sweep, Node mark) {
  const Arrivals nearby = sweep.nearby[mark];
  const Arrivals own = sweep.arrivals[mark];
  const unsigned completed = nearby.full & ~own.full;
  const unsigned visited = nearby.gained & ~own.full & ~completed;
  if (nearby.word() != 0) sweep.nearby[mark] = {};
  if ((own.gained | completed | visited) == 0) return {};
  if ((own.gained | completed) != 0) sweep.arrivals[mark] = {completed, own.full | completed};
  return {own.gained, visited, completed, record_gain(sweep, mark, own.gained)};
}

// A thread owns a node of the frontier. A block claims its room in the lists at once.
__device__ void list_tile(const Sweep& sweep, const GroupInLevel& group, Node tile, bool pulled,
                          Count& arcs) {
  __shared__ Node claims[kLists][kWarp];
  const unsigned lane = lane_index();
  const Node v = group.node_in(sweep.next, tile);
  const Listing node = v != kNoNode ? move_marks_on(sweep, group.mark(v)) : Listing{};
  if (const Node first = tile * kBlock + threadIdx.x - lane; pulled && first < group.first.nodes) {
    const unsigned gained = transpose(node.gained);
    if (lane < group.group.batches)
      sweep.gained[(group.batch(lane).first_row + first) / kWarp] = gained;
  }

  const bool listed = (node.visited | node.completed) != 0;
  if (__syncthreads_or(listed) == 0) return;
  const unsigned own_list = warp_index();
  if (own_list < kLists) claims[own_list][lane] = 0;
  __syncthreads();
  const Count first_arc = listed ? group.offsets[v] : 0;
  const Node degree = listed ? group.offsets[v + 1] - first_arc : 0;
  arcs += degree;

  const bool warp_listed = __any_sync(kAllLanes, listed) != 0;
  unsigned members[kLists] = {};
  Node before[kLists] = {};
  if (warp_listed) {
    const unsigned visited = transpose(node.visited);
    const unsigned hubs = __ballot_sync(kAllLanes, v < group.first.hubs);
    const unsigned wide = __ballot_sync(kAllLanes, v < group.first.wide);
    members[kHubVisits] = visited & hubs;
    members[kWideVisits] = visited & wide & ~hubs;
    members[kOtherVisits] = visited & ~wide;
    members[kCompletions] = transpose(node.completed);
#pragma unroll
    for (unsigned list = 0; list < kLists; ++list)
      if (members[list] != 0) before[list] = atomicAdd(&claims[list][lane], __popc(members[list]));
  }
  __syncthreads();
  if (own_list < kLists && claims[own_list][lane] != 0) {
    Node& claim = claims[own_list][lane];
    claim =
        atomicAdd(sweep.list_lengths + (group.group.first_batch + lane) * kLists + own_list, claim);
  }
  __syncthreads();
  if (!warp_listed) return;

#pragma unroll
  for (unsigned list = 0; list < kLists; ++list) {
    append(members[list], claims[list][lane] + before[list], [&](int b, Node place) {
      const Latest latest = node.state.latest(b);
      if (list == kCompletions) {
        sweep.completions[group.batch(b).first_row + place] = {v, latest};
      } else {
        sweep.visits_of(group.batch(b), list)[place] = {v, degree, first_arc,
                                                        static_cast<Count>(latest)};
      }
    });
  }
}

// Moves the marks of the frontier on to this level, and makes each batch's lists.
__global__ void make_lists(Sweep sweep) {
  const bool pulled = sweep.is_pulled();
  Count arcs = 0;
  const auto list = [&](Node number, Node tile) {
    list_tile(sweep, GroupInLevel(sweep, number), tile, pulled, arcs);
  };
  const auto finish = [&] {
    sweep.list_tiles.number([&](Node batch) {
      Node tiles = 0;
#pragma unroll
      for (unsigned i = 0; i < kLists; ++i)
        tiles += stride_of(i).tiles_for(__ldcg(sweep.list_lengths + batch * kLists + i));
      return tiles;
    });
    for (Node group = threadIdx.x; group < sweep.last.tiles.lists; group += kBlock)
      sweep.last.lengths[group] = 0;
  };
  sweep.next.tiles.share(sweep.ended_blocks, list, finish);
  warp_add(sweep.next.arcs, arcs);
}

// For Tiles::before, where tiles_of(first batch) is known on the host.
template <class TilesOf>
Tiles group_tiles(const SweepPlan& plan, TilesOf tiles_of, Arena& memory) {
  std::vector<Node> before{0};
  for (const BatchGroup& group : plan.groups)
    before.push_back(before.back() + tiles_of(plan.batches[group.first_batch]));
  return {memory.copy(before), static_cast<Node>(plan.groups.size())};
}

Frontier whole_frontier(const SweepPlan& plan, Arena& memory) {
  std::vector<Node> lengths(plan.groups.size());
  for (std::size_t g = 0; g < lengths.size(); ++g)
    lengths[g] = plan.batches[plan.groups[g].first_batch].nodes;
  const auto tiles_of = [](const SourceBatch& batch) { return divide_up(batch.nodes, kBlock); };
  return {memory.array<Node>(plan.marks), memory.copy(lengths), group_tiles(plan, tiles_of, memory),
          memory.zeros<Count>(1)};
}

}  // namespace

SweepLevels::SweepLevels(LayoutView graph, const SweepPlan& plan, const Limits& limits)
    : most_levels_(plan.marks),
      spreading_blocks_(std::min(resident_blocks(spread_arrivals),
                                 plan.groups.size() + plan.group_arcs / kBlock)),
      listing_blocks_(
          std::min(resident_blocks(make_lists), plan.groups.size() + plan.marks / kBlock)),
      // A frontier's arc may be followed once for each batch of its group.
      arcs_between_waits_(kArcsPerSecond * limits.launch_seconds *
                          static_cast<double>(multiprocessors() * plan.group_arcs) /
                          static_cast<double>(plan.batch_arcs)) {
  const Node groups = plan.groups.size();
  const Node batches = plan.batches.size();
  const auto pushed = static_cast<Count>(limits.pulled_arcs * static_cast<double>(plan.group_arcs));
  sweep_ = {.graph = graph,
            .batches = memory_.copy(plan.batches),
            .groups = memory_.copy(plan.groups),
            .pull_tiles = group_tiles(plan, pull_tiles, memory_),
            .most_pushed_arcs = std::min<Count>(pushed, kMaxNodes),  // a tile counts them in a Node
            .ended_blocks = memory_.zeros<Node>(1),
            .last = {.nodes = memory_.array<Node>(plan.marks),
                     .lengths = memory_.zeros<Node>(groups),
                     .tiles = {memory_.array<Node>(groups + 1), groups},
                     .arcs = memory_.zeros<Count>(1)},
            .next = whole_frontier(plan, memory_),  // the sources may be anywhere
            .arrivals = memory_.zeros<Arrivals>(plan.marks),
            .nearby = memory_.zeros<Arrivals>(plan.marks),
            .row_states = memory_.zeros<RowState>(plan.marks),
            .gained = memory_.array<unsigned>(plan.rows / kWarp),
            .list_lengths = memory_.array<Node>(Count{batches} * kLists),
            .list_tiles = {memory_.array<Node>(batches + 1), batches}};
  // The large arrays share a block, which then serves all the shrinking steps of an attack. It may
  // be far larger than they need, so nothing large must be allocated after it.
  constexpr Count kRowBytes = 2 * kLanes * sizeof(Bits) + sizeof(Visit) + sizeof(Completion);
  sweep_.rows = reinterpret_cast<Bits*>(memory_.array<std::byte>(plan.rows * kRowBytes, ~Count{0}));
  sweep_.visits = reinterpret_cast<Visit*>(sweep_.rows + plan.rows * 2 * kLanes);
  sweep_.completions = reinterpret_cast<Completion*>(sweep_.visits + plan.rows);
}

void SweepLevels::begin_level() {
  ++sweep_.level;
  std::swap(sweep_.last, sweep_.next);
  launch(spread_arrivals, {dim3(spreading_blocks_)}, sweep_);
  launch(make_lists, {dim3(listing_blocks_)}, sweep_);
}

// A level that has nothing to do costs less than asking would, so the waits are ever further apart,
// as long as levels like the last add up to no more than one launch may take.
Node SweepLevels::wait_for_levels() const {
  const Count arcs = read(sweep_.next.arcs);
  if (arcs == 0) return 0;
  require_headway(sweep_.level <= most_levels_);
  return static_cast<Node>(
      std::clamp(arcs_between_waits_ / static_cast<double>(arcs), 1.0, sweep_.level / 2.0));
}

}  // namespace netfray::gpu
