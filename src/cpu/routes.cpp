#include <algorithm>

#include "core/portable_math.hpp"
#include "cpu/cpu.hpp"
#include "graph/hops.hpp"

namespace netfray::cpu {
namespace {

class Router {
 public:
  explicit Router(const circle::RouteCall& call)
      : rows_(*call.rows),
        points_(call.points),
        remoteness_(points_.size()),
        next_(points_.size()),
        queue_(points_.size() + 1) {}

  circle::Arrivals to(Node target) {
    for (Node v = 0; v < points_.size(); ++v)
      remoteness_[v] = points_[v].remoteness(points_[target]);
    remoteness_[target] = circle::kAtTarget;
    search(target);
    hops_.assign(points_.size(), kUnreached);
    hops_[target] = 0;
    std::vector<Count> by_distance(distance_[queue_[points_.size() - 1]] + 1);
    circle::Arrivals arrivals;
    for (const Node v : std::span(queue_).subspan(1, points_.size() - 1)) {
      const Node hops = follow(v);
      arrivals.messages += hops != kLost ? 1 : 0;
      by_distance[distance_[v]] += hops != kLost ? hops : 0;
    }
    for (Count d = 1; d < by_distance.size(); ++d)
      arrivals.stretch += Wide{by_distance[d]} * fixed_inverse(d);
    return arrivals;
  }

 private:
  static constexpr Node kLost = kUnreached - 1;

  // One pass over the rows finds both the distances and the next hops.
  void search(Node target) {
    distance_.assign(points_.size(), kUnreached);
    distance_[target] = 0;
    queue_[0] = target;
    for (Node head = 0, tail = 1; head < tail; ++head) {
      const Node v = queue_[head];
      const Node farther = distance_[v] + 1;
      double least = portable::kInfinity;
      Node nearest = v;
      for (const Node u : rows_.neighbours(v)) {
        queue_[tail] = u;
        tail += distance_[u] == kUnreached ? 1 : 0;
        distance_[u] = std::min(distance_[u], farther);
        nearest = remoteness_[u] < least ? u : nearest;
        least = std::min(least, remoteness_[u]);
      }
      next_[v] = nearest;
    }
  }

  // A way counts as lost until it ends at a node that is known to arrive.
  Node follow(Node source) {
    Node v = source;
    for (; hops_[v] == kUnreached; v = next_[v]) hops_[way_.emplace_back(v)] = kLost;
    for (Node hops = hops_[v]; !way_.empty(); way_.pop_back()) {
      if (hops != kLost) hops_[way_.back()] = ++hops;
    }
    return hops_[source];
  }

  const Adjacency& rows_;
  std::span<const circle::DiscPoint> points_;
  std::vector<double> remoteness_;
  std::vector<Node> next_;
  std::vector<Node> queue_;
  std::vector<Node> distance_;
  std::vector<Node> hops_;
  std::vector<Node> way_;
};

}  // namespace

std::vector<circle::Arrivals> route(const Workers& workers, const circle::RouteCall& call) {
  constexpr std::size_t kTargetsInTask = 16;
  std::vector<circle::Arrivals> all(call.targets.size());
  workers.for_ranges(all.size(), kTargetsInTask, [&](std::size_t begin, std::size_t end) {
    Router router(call);
    for (std::size_t i = begin; i < end; ++i) all[i] = router.to(call.targets[i]);
  });
  return all;
}

}  // namespace netfray::cpu
