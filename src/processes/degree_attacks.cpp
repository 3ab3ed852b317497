#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "core/random.hpp"
#include "processes/methods.hpp"

namespace netfray {
namespace {

// Nodes kept sorted by a degree that only falls (Batagelj and Zaversnik 2003). Every operation
// takes constant amortized time.
class DegreeQueue {
 public:
  DegreeQueue(const Adjacency& rows, Stream ties)
      : slots_(rows.nodes()), sorted_(rows.nodes()), draws_(ties) {
    for (Node v = 0; v < rows.nodes(); ++v) {
      if (rows.degree(v) >= start_.size()) start_.resize(rows.degree(v) + 1);
      ++start_[rows.degree(v)];
    }
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    for (Node v = 0; v < rows.nodes(); ++v) {
      slots_[v] = {rows.degree(v), --start_[rows.degree(v)]};
      sorted_[slots_[v].place] = v;
    }
  }

  bool empty() const { return sorted_.empty(); }
  Node highest_degree() const { return empty() ? 0 : degree(sorted_.back()); }

  // 0 for a node that has been taken.
  Node degree(Node v) const { return slots_[v].degree; }

  // Takes out one of the nodes of highest degree, each as likely as the others.
  Node take_highest() {
    const Node first = start_[highest_degree()];
    const Node v = sorted_[first + draws_.below(sorted_.size() - first)];
    move(v, sorted_.size() - 1);
    sorted_.pop_back();
    slots_[v].degree = 0;
    return v;
  }

  // The degree must be above 0.
  void lower(Node v) { move(v, start_[slots_[v].degree--]++); }

 private:
  struct Slot {
    Node degree;
    Node place;
  };

  void move(Node v, Node place) {
    const Node other = std::exchange(sorted_[place], v);
    sorted_[slots_[v].place] = other;
    std::swap(slots_[v].place, slots_[other].place);
  }

  std::vector<Slot> slots_;
  std::vector<Node> sorted_;
  std::vector<Node> start_;  ///< of each degree in sorted_
  Draws draws_;
};

// The queue's degrees are those within the 2-core, and 0 outside it.
std::vector<Count> break_cycles(const Adjacency& rows, Stream ties, const Workers& workers) {
  DegreeQueue core(rows, ties);
  std::vector<Node> leaves;
  const auto detach = [&](Node v) {
    for (const Node u : rows.neighbours(v)) {
      if (core.degree(u) == 0) continue;
      core.lower(u);
      if (core.degree(u) == 1) leaves.push_back(u);
    }
  };
  for (Node v = 0; v < rows.nodes(); ++v) {
    if (rows.degree(v) == 1) leaves.push_back(v);
  }
  std::vector<Count> order;
  while (core.highest_degree() > 0) {
    workers.throw_if_stopped();
    if (leaves.empty()) {
      detach(order.emplace_back(core.take_highest()));
      continue;
    }
    const Node leaf = leaves.back();
    leaves.pop_back();
    if (core.degree(leaf) == 0) continue;
    core.lower(leaf);
    detach(leaf);
  }
  return order;
}

// Cuts the largest tree at its centroid, again and again. Each cut at least halves a node's tree.
class TreeBreaker {
 public:
  TreeBreaker(const Adjacency& rows, std::span<const Count> removed, Stream ties)
      : rows_(rows), ties_(ties), gone_(rows.nodes()) {
    for (const Count v : removed) gone_[v] = true;
    std::vector<bool> filed = gone_;
    for (Node v = 0; v < rows.nodes(); ++v) {
      if (filed[v]) continue;
      file_tree(v);
      for (const Member& member : tree_) filed[member.node] = true;
    }
  }

  bool done() const { return cuts_.empty(); }

  Node cut() {
    const auto [size, key, v] = cuts_.top();
    cuts_.pop();
    gone_[v] = true;
    if (size == 1) return v;
    for (const Node u : rows_.neighbours(v)) {
      if (!gone_[u]) file_tree(u);
    }
    return v;
  }

 private:
  struct Member {
    Node node;
    Node parent;  // by its place in tree_
    Node below = 1;
    Node largest_branch = 0;
  };
  using Cut = std::tuple<Node, Count, Node>;  // the tree's size, a random key and the centroid

  void file_tree(Node root) {
    tree_ = {{root, 0}};
    for (Node i = 0; i < tree_.size(); ++i) {
      for (const Node u : rows_.neighbours(tree_[i].node)) {
        if (!gone_[u] && u != tree_[tree_[i].parent].node) tree_.push_back({u, i});
      }
    }
    const Node size = tree_.size();
    Cut best{};
    for (Node i = size; i-- > 0;) {
      const Member member = tree_[i];
      if (std::max(member.largest_branch, size - member.below) <= size / 2)
        best = std::max(best, {size, random_key(ties_, member.node), member.node});
      Member& parent = tree_[member.parent];
      parent.below += member.below;
      parent.largest_branch = std::max(parent.largest_branch, member.below);
    }
    cuts_.push(best);
  }

  const Adjacency& rows_;
  Stream ties_;
  std::vector<bool> gone_;
  std::vector<Member> tree_;  ///< the one filed last, breadth first
  std::priority_queue<Cut> cuts_;
};

}  // namespace

std::vector<Count> by_current_degree(const Graph& graph, const Seed& seed, const Workers& workers) {
  const Adjacency rows = adjacency(graph);
  DegreeQueue queue(rows, seed.stream(Purpose::tie_breaks));
  std::vector<Count> order;
  order.reserve(graph.nodes);
  while (!queue.empty()) {
    workers.throw_if_stopped();
    const bool has_links = queue.highest_degree() > 0;
    order.push_back(queue.take_highest());
    if (!has_links) continue;
    for (const Node u : rows.neighbours(order.back())) {
      if (queue.degree(u) > 0) queue.lower(u);
    }
  }
  return order;
}

std::vector<Count> by_core_degree(const Graph& graph, const Seed& seed, const Workers& workers) {
  const Adjacency rows = adjacency(graph);
  std::vector<Count> order = break_cycles(rows, seed.stream(Purpose::tie_breaks), workers);
  for (TreeBreaker trees(rows, order, seed.stream(Purpose::removal_order)); !trees.done();) {
    workers.throw_if_stopped();
    order.push_back(trees.cut());
  }
  return order;
}

}  // namespace netfray
