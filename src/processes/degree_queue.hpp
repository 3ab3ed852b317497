#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include "core/random.hpp"
#include "netfray/graph.hpp"

namespace netfray {

/// Nodes kept sorted by a degree that only falls (Batagelj and Zaversnik 2003). Every operation
/// takes constant amortized time.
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

  /// 0 for a node that has been taken.
  Node degree(Node v) const { return slots_[v].degree; }

  /// Takes out one of the nodes of highest degree, each as likely as the others.
  Node take_highest() {
    const Node first = start_[highest_degree()];
    const Node v = sorted_[first + draws_.below(sorted_.size() - first)];
    move(v, sorted_.size() - 1);
    sorted_.pop_back();
    slots_[v].degree = 0;
    return v;
  }

  /// The degree must be above 0.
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

}  // namespace netfray
