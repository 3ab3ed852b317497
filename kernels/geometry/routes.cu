#include "core/portable_math.hpp"
#include "graph/hops.hpp"
#include "kernels/gpu.hpp"
#include "kernels/pace.cuh"
#include "kernels/warp.cuh"

namespace netfray::gpu {
namespace {

struct RouteTask {
  const Count* offsets;
  const Node* neighbours;
  const circle::DiscPoint* points;
  Node nodes;
  Node target;
};

// Where a message is after so many hops.
struct Leap {
  Node to;
  Node hops;
};

// Each array has `stride` entries for each block, and that of the leaps twice as many.
struct RouteRoom {
  static constexpr Count kNodeBytes = sizeof(double) + 2 * sizeof(Node) + 2 * sizeof(Leap);

  Count stride;
  double* remoteness;
  Node* distance;
  Node* queue;
  Leap* leaps;

  __device__ RouteRoom own() const {
    const Count first = stride * blockIdx.x;
    return {stride, remoteness + first, distance + first, queue + first, leaps + 2 * first};
  }
};

// A thread owns a node of the frontier, and finds its next hop while it reads the row.
__device__ void search_from_target(const RouteTask& task, const RouteRoom& room) {
  __shared__ Node tail;
  if (threadIdx.x == 0) room.queue[0] = task.target, tail = 1;
  __syncthreads();
  for (Node head = 0, end = 1, level = 1; head < end; ++level) {
    for (Node i = head + threadIdx.x; i < end; i += blockDim.x) {
      const Node v = room.queue[i];
      double least = portable::kInfinity;
      Node nearest = v;
      for (Count place = task.offsets[v]; place < task.offsets[v + 1]; ++place) {
        const Node u = task.neighbours[place];
        if (atomicCAS(&room.distance[u], kUnreached, level) == kUnreached)
          room.queue[atomicAdd(&tail, 1U)] = u;
        if (room.remoteness[u] < least) least = room.remoteness[u], nearest = u;
      }
      room.leaps[v] = v == task.target ? Leap{v, 0} : Leap{nearest, 1};
    }
    __syncthreads();
    head = end;
    end = tail;
    __syncthreads();
  }
}

// A block owns one target. Each round doubles the hops that every message has made. One that is
// lost ends up going to and fro between two nodes, and so stands still too.
__global__ void route_to_targets(const RouteTask* tasks, RouteRoom all,
                                 circle::Arrivals* arrivals) {
  const RouteTask task = tasks[blockIdx.x];
  const RouteRoom room = all.own();
  for (Node v = threadIdx.x; v < task.nodes; v += blockDim.x) {
    const bool there = v == task.target;
    room.remoteness[v] =
        there ? circle::kAtTarget : task.points[v].remoteness(task.points[task.target]);
    room.distance[v] = there ? 0 : kUnreached;
  }
  search_from_target(task, room);
  Count now = 0;
  for (Count span = 1, moved = 1; moved != 0 && span < task.nodes; span *= 2) {
    bool own = false;
    for (Node v = threadIdx.x; v < task.nodes; v += blockDim.x) {
      const Leap first = room.leaps[now + v];
      const Leap second = room.leaps[now + first.to];
      room.leaps[room.stride - now + v] = {second.to, first.hops + second.hops};
      own |= second.to != first.to;
    }
    now = room.stride - now;
    moved = __syncthreads_or(own);
  }
  circle::Arrivals sum;
  for (Node v = threadIdx.x; v < task.nodes; v += blockDim.x) {
    const Leap last = room.leaps[now + v];
    if (last.to != task.target || v == task.target) continue;
    ++sum.messages;
    sum.stretch += Wide{last.hops} * fixed_inverse(room.distance[v]);
  }
  if (sum.messages == 0) return;
  atomic_add(&arrivals[blockIdx.x].messages, sum.messages);
  atomic_add(&arrivals[blockIdx.x].stretch, sum.stretch);
}

}  // namespace

std::vector<std::vector<circle::Arrivals>> route(int device, const Workers& workers,
                                                 std::span<const circle::RouteCall> calls) {
  return on_device(device, [&] {
    Arena arena;
    std::vector<RouteTask> tasks;
    Count nodes = 1;
    Count arcs = 1;
    for (const auto& [rows, points, targets] : calls) {
      RouteTask task{arena.copy(rows->offsets), arena.copy(rows->targets), arena.copy(points),
                     rows->nodes(), 0};
      for (const Node target : targets) tasks.emplace_back(task).target = target;
      nodes = std::max<Count>(nodes, rows->nodes());
      arcs = std::max<Count>(arcs, rows->targets.size());
    }
    const RouteTask* const listed = arena.copy(tasks);
    const auto arrivals = Buffer<circle::Arrivals>::zeros(tasks.size());
    const auto in_second = static_cast<Count>(kArcsPerSecond) / arcs * multiprocessors();
    const Count blocks =
        std::max<Count>(std::min({std::max(in_second, multiprocessors()), tasks.size(),
                                  usable_memory() / 2 / (nodes * RouteRoom::kNodeBytes)}),
                        1);
    const RouteRoom room{nodes, arena.array<double>(blocks * nodes),
                         arena.array<Node>(blocks * nodes), arena.array<Node>(blocks * nodes),
                         arena.array<Leap>(2 * blocks * nodes)};
    for (Count first = 0; first < tasks.size(); first += blocks) {
      if (first > 0) wait();
      workers.throw_if_stopped();
      launch(route_to_targets, {dim3(std::min(blocks, tasks.size() - first))}, listed + first, room,
             arrivals.data() + first);
    }
    const std::vector<circle::Arrivals> all = arrivals.to_host();
    std::vector<std::vector<circle::Arrivals>> by_call;
    for (auto next = all.begin(); const circle::RouteCall& call : calls) {
      by_call.emplace_back(next, next + std::ssize(call.targets));
      next += std::ssize(call.targets);
    }
    return by_call;
  });
}

}  // namespace netfray::gpu
