// A batch costs a node one visit for each level at which some source arrives there. Sources that
// are equally far from a few landmarks arrive nearly everywhere together.

#include "kernels/counts/sweep.cuh"
#include "kernels/primitives.cuh"

namespace netfray::gpu {
namespace {

constexpr unsigned kLandmarks = 16;     // of each kind
constexpr Node kSmallWorldLevels = 40;  // up to which most shortest paths pass through hubs

using Depth = std::uint16_t;
constexpr Node kDeepest = 0xffff;

// A node's distances from the nodes of highest degree, then from nodes spread over the rest.
struct Depths {
  Depth from[2 * kLandmarks];

  // The distance from the first hub, then how much further each other hub is.
  __device__ Count small_world_key() const {
    Count key = from[0];
    for (unsigned i = 1; i < kLandmarks; ++i)
      key = key << 3 | min(max(from[i] - from[0] + 4, 0), 7);
    return key;
  }
  // The distances serve as coordinates, and their interleaved digits trace compact cells.
  __device__ Count large_world_key(int digits) const {
    const unsigned used = min(64U / digits, kLandmarks);
    Count key = 0;
    for (int digit = digits - 1; digit >= 0; --digit)
      for (unsigned i = 0; i < used; ++i) key = key << 1 | (from[kLandmarks + i] >> digit & 1);
    return key;
  }
};

struct DepthTally : IdleTally {
  Depths* depths;  // by row
  Depth* deepest;  // by batch
  Node first_row = 0;
  Depth depth = 0;
  bool gained = false;

  __device__ void begin_batch(const Sweep& sweep, Node batch) {
    first_row = sweep.batches[batch].first_row;
    depth = min(sweep.level, kDeepest);
    gained = false;
  }
  __device__ void add(Node v, Node /*leaves*/, Bits arrived) {
    gained |= any_set(arrived);
    each_set_bit(arrived, [&](unsigned bit) {
      depths[first_row + v].from[source_at(threadIdx.x % kLanes, bit)] = depth;
    });
  }
  // All that write in one launch write the same.
  __device__ void end_batch(const Sweep& /*sweep*/, Node batch) const {
    if (gained) deepest[batch] = depth;
  }
};

// The batches of a sweep from the landmarks, one for each component.
struct LandmarkBatches {
  const SourceBatch* batches;
  Node count;

  __device__ Node number_at(Count row) const {
    return last_at_most(count, row, [&](Node i) { return batches[i].first_row; });
  }
};

// Makes them each component's first sources. Steps of the golden ratio spread evenly, and never
// meet twice in a component that is not tiny.
void choose_landmarks(LandmarkBatches all, Node* order) {
  for_each(Count{all.count} * kLandmarks, [=] __device__(Count index) {
    constexpr std::uint32_t kGoldenTurn = 0x9e3779b9;
    const SourceBatch& batch = all.batches[index / kLandmarks];
    const Node i = index % kLandmarks;
    const std::uint32_t turn = (i + 1) * kGoldenTurn;
    order[batch.first_node + i] = i;
    order[batch.first_node + kLandmarks + i] =
        kLandmarks + (Count{batch.nodes - kLandmarks} * turn >> 32);
  });
}

// By row. A component's keys do not depend on what else the sweep holds, so all shares agree.
Buffer<Count> landmark_keys(LayoutView graph, const SweepPlan& plan, LandmarkBatches all,
                            const CountContext& context) {
  Arena memory;
  auto* const depths = memory.zeros<Depths>(plan.rows);
  auto* const deepest = memory.zeros<Depth>(all.count);
  run_sweep(graph, plan, DepthTally{{}, depths, deepest}, context);
  Buffer<Count> keys(plan.rows);
  for_each(plan.rows, [=, key = keys.data()] __device__(Count row) {
    const Node number = all.number_at(row);
    if (row - all.batches[number].first_row >= all.batches[number].nodes) {
      key[row] = ~Count{0};  // rows without a node stay last
    } else {
      key[row] = deepest[number] <= kSmallWorldLevels
                     ? depths[row].small_world_key()
                     : depths[row].large_world_key(32 - __clz(deepest[number]));
    }
  });
  return keys;
}

// Sorts by key and then, stably, by component.
void order_sources(Buffer<Count> keys, LandmarkBatches all, Node* order) {
  Buffer<Node> rows = indices(keys.size());
  sort(keys, rows);
  keys = {};
  sort_by(rows, [=] __device__(Node row) -> Count { return all.number_at(row); }, all.count - 1);
  for_each(rows.size(), [=, row = rows.data()] __device__(Count i) {
    const SourceBatch& batch = all.batches[all.number_at(i)];
    if (const Node rank = i - batch.first_row; rank < batch.nodes)
      order[batch.first_node + rank] = row[i] - batch.first_row;
  });
}

}  // namespace

void order_by_landmarks(Layout& layout, std::span<const ComponentRange> components,
                        const CountContext& context) {
  std::vector<SourceRange> landmarks;
  for (const ComponentRange& component : components)
    landmarks.push_back({component, 0, 2 * kLandmarks});
  for (const SweepPlan& plan : plan_sweeps(landmarks, context.limits)) {
    const Buffer<SourceBatch> batches(plan.batches);
    const LandmarkBatches all{batches.data(), static_cast<Node>(batches.size())};
    choose_landmarks(all, layout.order.data());
    order_sources(landmark_keys(layout.view(), plan, all, context), all, layout.order.data());
  }
}

}  // namespace netfray::gpu
