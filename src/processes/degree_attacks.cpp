#include "processes/adaptive.hpp"
#include "processes/degree_queue.hpp"

namespace netfray {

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

}  // namespace netfray
