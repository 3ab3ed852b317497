#pragma once

// Overloads that spread. A load is a betweenness, and items are nodes or positions in Graph::edges.

#include <vector>

#include "netfray/backend.hpp"
#include "netfray/journal.hpp"

namespace netfray {

class Cascade {
 public:
  /// The graph must outlive this.
  Cascade(const Backend& backend, const Graph& graph, bool links, const Journal& journal);

  /// By item, without these.
  std::vector<double> loads(const Backend& backend, std::span<const Count> failed,
                            const Journal& journal = {}) const;

  /// Motter and Lai (2002): what fails in each round, with the trigger as round 0. `first_loads`
  /// are those without the trigger, which all tolerances share.
  std::vector<std::vector<Count>> failures(const Backend& backend, std::span<const Count> trigger,
                                           std::vector<double> first_loads, double tolerance,
                                           const Journal& journal) const;

  /// Crucitti, Latora and Marchiori (2004): the links that the trigger leaves, with the lengths
  /// that these loads give them. One whose capacity is 0 is closed while it has a load.
  Graph congested(std::span<const Count> trigger, std::span<const double> loads,
                  double tolerance) const;

  /// By item, on such a graph.
  std::vector<double> loads_on(const Backend& backend, const Graph& left,
                               const Journal& journal = {}) const;

 private:
  /// The load over the capacity, if it exceeds that, and else 1.
  double overload(Count item, double load, double tolerance) const;

  const Graph& graph_;
  bool links_;
  std::vector<double> intact_;
};

}  // namespace netfray
