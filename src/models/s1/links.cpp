#include <numeric>

#include "backend/s1_links.hpp"
#include "core/sort.hpp"
#include "models/s1/hidden_nodes.hpp"
#include "netfray/error.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

// For nodes that are not numbered by angle, as a file's are not.
Graph link_in_angle_order(const HiddenSpace& space, const Seed& seed, const Backend& backend) {
  std::vector<Node> order(space.angle.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_key(order, [&](Node v) { return space.angle[v]; }, backend.workers);
  HiddenSpace ordered{.kappa0 = space.kappa0, .connection = space.connection};
  for (const Node v : order) {
    ordered.kappa.push_back(space.kappa[v]);
    ordered.angle.push_back(space.angle[v]);
  }
  Graph graph = link_nodes(ordered, Sampler::linear, seed, backend);
  for (Edge& edge : graph.edges) edge = {order[edge.u], order[edge.v]};
  return make_graph(graph.nodes, std::move(graph.edges), backend.workers);
}

}  // namespace

GraphHandle hold_links(const HiddenSpace& space, Sampler sampler, const Seed& seed,
                       const Backend& backend) {
  check_space(space);
  if (space.kappa.empty()) return GraphHandle(Graph{});
  const auto expected = [&] {
    return s1::Expectation(space, backend.workers).links(space.connection);
  };
  if (sampler == Sampler::pairs)
    return sample_links<s1::PairSetup>(backend, space, seed.stream(Purpose::s1_pairs), expected);
  if (space.connection.dimension != 1) throw InputError("the linear sampler needs a circle");
  if (!std::ranges::is_sorted(space.angle))
    return GraphHandle(link_in_angle_order(space, seed, backend));
  return sample_links<s1::LinearSetup>(backend, space, seed.stream(Purpose::s1_linear), expected);
}

Graph link_nodes(const HiddenSpace& space, Sampler sampler, const Seed& seed,
                 const Backend& backend) {
  return hold_links(space, sampler, seed, backend).take(backend);
}

}  // namespace netfray
