// Updating every influence that a removal changes would cost a hub's whole surroundings each time.
// So the queue holds upper bounds, and only a node that comes to the top is looked at again.

#include <algorithm>
#include <queue>
#include <span>
#include <utility>

#include "core/random.hpp"
#include "processes/methods.hpp"

namespace netfray {
namespace {

class InfluenceQueue {
 public:
  InfluenceQueue(const Graph& graph, unsigned radius, Stream ties, const Workers& workers)
      : rows_(adjacency(graph)),
        radius_(radius),
        ties_(ties),
        degree_(degrees(graph)),
        filed_(graph.nodes),
        ceiling_(first_ceilings(workers)),
        found_(graph.nodes + 1) {
    for (Node v = 0; v < graph.nodes; ++v) file(v, ceiling_[v]);
  }

  Node take_highest(const Workers& workers) {
    while (true) {
      workers.throw_if_stopped();
      const Entry top = queue_.top();
      const Node v = top.node;
      queue_.pop();
      if (top.influence != filed_[v]) continue;
      const double influence = top.influence == 0 ? 0 : measure(v);
      if (influence == top.influence && degree_[v] == top.degree) {
        remove(v);
        return v;
      }
      file(v, influence);
    }
  }

 private:
  static constexpr double kRemoved = -1;

  struct Entry {
    double influence;
    Node degree;
    Count key;
    Node node;
    auto operator<=>(const Entry&) const = default;
  };

  Count excess(Node v) const { return std::max<Node>(degree_[v], 1) - 1; }

  void file(Node v, double influence) {
    filed_[v] = influence;
    queue_.push({influence, degree_[v], random_key(ties_, v), v});
  }

  // Whatever lies within the radius is the end of a walk of that length, or of one less.
  std::vector<double> first_ceilings(const Workers& workers) const {
    std::vector<Count> walks(rows_.nodes());
    for (Node v = 0; v < rows_.nodes(); ++v) walks[v] = excess(v);
    std::vector<Count> shorter(rows_.nodes());
    for (unsigned length = 1; length <= radius_; ++length) {
      shorter.swap(walks);
      workers.for_ranges(rows_.nodes(), 1 << 16, [&](Node begin, Node end) {
        for (Node v = begin; v < end; ++v) {
          walks[v] = 0;
          for (const Node u : rows_.neighbours(v))
            walks[v] = std::min(walks[v] + shorter[u], rows_.targets.size());
        }
      });
    }
    std::vector<double> ceilings(rows_.nodes());
    for (Node v = 0; v < rows_.nodes(); ++v)
      ceilings[v] = static_cast<double>(excess(v)) * (walks[v] + (radius_ > 2 ? shorter[v] : 0));
    return ceilings;
  }

  struct Found {
    Node node;
    Node degree;
  };

  // The other nodes within `depth` of a centre that has links, nearest first, and how many of
  // them are inside the rim.
  std::pair<std::span<const Found>, Node> ball(Node centre, unsigned depth) {
    Node end = 0;
    const auto find = [&](Node u) {  // no branch, so that the cache misses overlap
      const Node degree = std::exchange(degree_[u], 0);
      found_[end] = {u, degree};
      end += degree > 0 ? 1 : 0;
    };
    find(centre);
    Node head = 0;
    for (unsigned distance = 0; distance < depth && head < end; ++distance) {
      for (const Node level_end = end; head < level_end; ++head) {
        for (const Node u : rows_.neighbours(found_[head].node)) find(u);
      }
    }
    const std::span all(found_.data(), end);
    for (const auto [u, degree] : all) degree_[u] = degree;
    return {all.subspan(1), std::max<Node>(head, 1) - 1};
  }

  double measure(Node v) {
    if (excess(v) == 0) return ceiling_[v] = 0;
    const auto influence_of = [&](std::span<const Found> nodes) {
      Count sum = 0;
      for (const Found found : nodes) sum += found.degree - 1;
      return static_cast<double>(excess(v)) * sum;
    };
    const auto [nodes, inside] = ball(v, radius_);
    const double influence = influence_of(nodes.subspan(inside));
    // Any node inside but a neighbour may yet move out to the rim.
    ceiling_[v] = radius_ > 2 ? influence_of(nodes.subspan(degree_[v])) : influence;
    return influence;
  }

  // An influence can rise only where a path shorter than the radius led through the lost node.
  void remove(Node v) {
    filed_[v] = kRemoved;
    if (degree_[v] == 0) return;
    for (const Found near : ball(v, std::max(radius_, 2U) - 2).first) {
      if (filed_[near.node] < ceiling_[near.node]) file(near.node, ceiling_[near.node]);
    }
    degree_[v] = 0;
    for (const Node u : rows_.neighbours(v)) degree_[u] -= degree_[u] > 0 ? 1 : 0;
  }

  Adjacency rows_;
  unsigned radius_;
  Stream ties_;
  std::vector<Node> degree_;     ///< 0 if removed, or in the ball being searched
  std::vector<double> filed_;    ///< the bound that counts, of a node's entries in the queue
  std::vector<double> ceiling_;  ///< what an influence will never pass
  std::vector<Found> found_;
  std::priority_queue<Entry> queue_;
};

}  // namespace

std::vector<Count> by_collective_influence(const Graph& graph, unsigned radius, const Seed& seed,
                                           const Workers& workers) {
  InfluenceQueue queue(graph, radius, seed.stream(Purpose::tie_breaks), workers);
  std::vector<Count> order(graph.nodes);
  for (Count& v : order) v = queue.take_highest(workers);
  return order;
}

}  // namespace netfray
