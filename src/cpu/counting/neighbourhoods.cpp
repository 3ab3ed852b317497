// The triangles at a node are the edges among its neighbours. They are listed once for each node,
// with their lives, and the neighbourhood is searched again only at a step that takes one away.

#include <algorithm>
#include <list>
#include <mutex>
#include <numeric>
#include <unordered_map>

#include "cpu/counting/timeline.hpp"

namespace netfray::cpu::counting {
namespace {

struct Link {
  Node node;
  Step life;
};

// Each node's links, the longest-lived first. Those that point upward, to a node of higher degree,
// are also listed apart: no node has more of them than the root of twice the edges.
class Links {
 public:
  Links(const Timeline& timeline, const Workers& workers)
      : starts_(Count{timeline.nodes()} + 2), upward_starts_(Count{timeline.nodes()} + 1) {
    timeline.for_edges(0, [&](Node u, Node v) { ++starts_[u + 2], ++starts_[v + 2]; });
    const std::vector<Node> degree(starts_.begin() + 2, starts_.end());
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    links_.resize(starts_.back());
    for (Step life = timeline.steps(); life > 0; --life) {
      for (Count e = 0; const auto [u, v] : timeline.edges_of_life(life)) {
        poll_stop(workers, e++);
        links_[starts_[u + 1]++] = {v, life};
        links_[starts_[v + 1]++] = {u, life};
      }
    }
    upward_.resize(links_.size() / 2 + 1);
    const auto rank = [&](Node v) { return Count{degree[v]} << 32 | v; };
    Count end = 0;
    for (Node v = 0; v < timeline.nodes(); ++v) {
      poll_stop(workers, v);
      for (const Link link : all(v)) {
        upward_[end] = link;
        end += rank(link.node) > rank(v);
      }
      upward_starts_[v + 1] = end;
    }
  }

  std::span<const Link> all(Node v) const {
    return {links_.data() + starts_[v], links_.data() + starts_[v + 1]};
  }
  std::span<const Link> upward(Node v) const {
    return {upward_.data() + upward_starts_[v], upward_.data() + upward_starts_[v + 1]};
  }

 private:
  std::vector<Count> starts_;
  std::vector<Count> upward_starts_;
  std::vector<Link> links_;
  std::vector<Link> upward_;
};

struct LocalSums {
  Count triangles = 0;
  Wide closeness = 0;

  void operator+=(const LocalSums& more) {
    triangles += more.triangles, closeness += more.closeness;
  }
  LocalSums operator-() const { return {-triangles, -closeness}; }
};

// By step and degree, how a class's sums differ from the step before, modulo their range.
using Changes = std::unordered_map<Count, LocalSums>;

Count change_key(Step step, Node degree) { return Count{step} << 32 | degree; }

// One thread's scratch and results.
class NeighbourhoodCounter {
 public:
  NeighbourhoodCounter(const Links& links, Node nodes, bool closeness, const ThreadSlots& slots,
                       std::span<StepCounts> steps)
      : links_(links), closeness_(closeness), slots_(slots), steps_(steps), places_(nodes) {}

  void visit(Node centre) {
    const std::span<const Link> around = links_.all(centre);
    if (around.size() < 2) return;
    list_triangles(around);
    Node degree = around.size();
    LocalSums sums;
    for (Step step = 0; !edges_.empty();) {
      if (sums.triangles != edges_.size())
        sums = {edges_.size(), closeness_ ? total_closeness(degree, edges_, slots_) : 0};
      const Step end = std::min(around[degree - 1].life, triangles_[edges_.size() - 1].life);
      record(centre, degree, step, end, sums);
      step = end;
      while (degree > 0 && around[degree - 1].life == step) --degree;
      while (!edges_.empty() && triangles_[edges_.size() - 1].life == step) edges_.pop_back();
    }
  }

  const Changes& changes() const { return changes_; }

 private:
  struct Triangle {
    Edge far_side;  ///< between places in the centre's links
    Step life;
  };

  void list_triangles(std::span<const Link> around) {
    triangles_.clear();
    for (Node i = 0; i < around.size(); ++i) {
      places_[around[i].node] = i + 1;
      __builtin_prefetch(links_.upward(around[i].node).data());
    }
    for (Node i = 0; i < around.size(); ++i) {
      poll_stop(slots_.workers, i);
      for (const auto [node, life] : links_.upward(around[i].node)) {
        if (places_[node] == 0) continue;
        const Node j = places_[node] - 1;
        triangles_.push_back({{i, j}, std::min(life, around[std::max(i, j)].life)});
      }
    }
    for (const Link link : around) places_[link.node] = 0;
    if (steps_.size() > 1) std::ranges::sort(triangles_, std::greater(), &Triangle::life);
    edges_.clear();
    for (const Triangle& triangle : triangles_) edges_.push_back(triangle.far_side);
  }

  void record(Node centre, Node degree, Step first, Step end, const LocalSums& sums) {
    changes_[change_key(first, degree)] += sums;
    if (end < steps_.size()) changes_[change_key(end, degree)] += -sums;
    for (Step step = first; step < end && !steps_[step].per_node.empty(); ++step) {
      steps_[step].per_node[centre].triangles = sums.triangles;
      steps_[step].per_node[centre].neighbour_closeness = sums.closeness;
    }
  }

  const Links& links_;
  bool closeness_;
  const ThreadSlots& slots_;
  std::span<StepCounts> steps_;
  std::vector<Node> places_;         ///< from 1, for the centre's neighbours; 0 for other nodes
  std::vector<Triangle> triangles_;  ///< the longest-lived first
  std::vector<Edge> edges_;          ///< the far sides of those that are left
  Changes changes_;
};

void add_up(const std::list<NeighbourhoodCounter>& counters, std::span<StepCounts> steps) {
  std::vector<std::pair<Count, LocalSums>> changes;
  for (const NeighbourhoodCounter& counter : counters)
    changes.insert(changes.end(), counter.changes().begin(), counter.changes().end());
  std::ranges::sort(changes, {}, [](const auto& change) { return change.first; });
  std::unordered_map<Node, LocalSums> by_degree;
  auto next = changes.begin();
  for (Step step = 0; step < steps.size(); ++step) {
    for (; next != changes.end() && next->first < change_key(step + 1, 0); ++next)
      by_degree[static_cast<Node>(next->first)] += next->second;
    for (DegreeClass& own : steps[step].degrees) {
      const LocalSums& sums = by_degree[own.degree];
      own.triangles = sums.triangles;
      own.neighbour_closeness = sums.closeness;
    }
  }
}

}  // namespace

void count_neighbourhoods(const Timeline& timeline, bool closeness, const ThreadSlots& slots,
                          double weight, std::span<StepCounts> steps) {
  constexpr Node kGrain = 128;
  const Links links(timeline, slots.workers);
  const Node nodes = timeline.nodes();
  std::list<NeighbourhoodCounter> counters;
  std::mutex counters_mutex;
  slots.workers.for_each_with((nodes + kGrain - 1) / kGrain, [&] {
    NeighbourhoodCounter own(links, nodes, closeness, slots, steps);
    const std::scoped_lock lock(counters_mutex);
    return [&, counter = &counters.emplace_back(std::move(own))](std::size_t range) {
      const Node first = range * kGrain;
      const Node end = std::min(nodes, first + kGrain);
      for (Node v = first; v < end; ++v) counter->visit(v);
      slots.add_progress(weight * (end - first) / nodes);
    };
  });
  add_up(counters, steps);
}

}  // namespace netfray::cpu::counting
