#pragma once

// A job's timeline, and the stages that fill in the counts of its steps.

#include <span>
#include <vector>

#include "cpu/counting/thread_slots.hpp"

namespace netfray::cpu::counting {

/// A job's edges with the longest-lived first, so that each step has a prefix of them.
class Timeline {
 public:
  Timeline(const Job& job, const Workers& workers);

  Node nodes() const { return graph_.nodes; }
  Step steps() const { return sequence_.steps; }
  Step life(Node v) const { return sequence_.node_life.empty() ? steps() : sequence_.node_life[v]; }

  /// Steps run up to steps(), which has no edges.
  std::span<const Edge> edges(Step step) const {
    return {sorted_.empty() ? graph_.edges.data() : sorted_.data(), ends_[step]};
  }
  std::span<const Edge> edges_of_life(Step life) const {
    return edges(life - 1).subspan(ends_[life]);
  }

  /// Calls visit(u, v) for each edge of a step, unless the workers are stopped.
  template <class Visit>
  void for_edges(Step step, const Visit& visit) const {
    for (Count e = 0; const auto [u, v] : edges(step)) {
      poll_stop(workers_, e++);
      visit(u, v);
    }
  }

  Adjacency adjacency(Step step) const;

 private:
  const Workers& workers_;
  const Graph& graph_;
  const Sequence& sequence_;
  std::vector<Edge> sorted_;  ///< empty if the graph's own order will do
  std::vector<Count> ends_;
};

/// Fills in the nodes and edges of every step.
void count_sizes(const Timeline& timeline, std::span<StepCounts> steps);

/// Fills in the components and the giant of every step, given its nodes.
void count_components(const Timeline& timeline, const Workers& workers,
                      std::span<StepCounts> steps);

/// Fills in one step's degree classes, but for their triangles and closeness. If it has entries
/// for each node, those present get their degree, and themselves as their component.
void count_degrees(const Timeline& timeline, Step step, StepCounts& counts);

/// Fills in a step's pairs, samples and, for nodes that have edges, closeness and component, given
/// its giant_first_node. That is `weight` of the call's progress.
void count_distances(const Adjacency& graph, const Request& request, Stream sources,
                     const ThreadSlots& slots, double weight, StepCounts& counts);

/// The sum of fixed 1/d over all ordered pairs.
Wide total_closeness(Node nodes, std::span<const Edge> edges, const ThreadSlots& slots);

/// Fills in the triangles of every step and, if `closeness`, its neighbour_closeness, given its
/// degree classes. That is `weight` of the call's progress.
void count_neighbourhoods(const Timeline& timeline, bool closeness, const ThreadSlots& slots,
                          double weight, std::span<StepCounts> steps);

}  // namespace netfray::cpu::counting
