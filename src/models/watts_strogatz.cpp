#include "core/refuse.hpp"
#include "graph/edge_set.hpp"
#include "models/catalogue.hpp"

namespace netfray {
namespace {

ModelPlan plan_ws(const Values& values, const Backend& /*backend*/) {
  const Count nodes = values.count("nodes");
  const Count neighbours = values.count("neighbours");
  // In a nearly complete ring, finding a node to move a link to would take ever more draws.
  const Count most = nodes <= 500 ? nodes - 1 : nodes * 9 / 10;
  if (neighbours % 2 == 1 || neighbours > most) {
    refuse(R"("neighbours" is {}, but must be even and, for {} nodes, at most {})", neighbours,
           nodes, most);
  }
  return linear_plan(nodes, nodes * neighbours / 2, 1.5e-7, 32, 4);
}

void rewire(std::vector<Edge>& edges, const Values& values, Draws draws, const Workers& workers) {
  const Count nodes = values.count("nodes");
  const double probability = values.real("rewire");
  std::vector<Node> degree(nodes, values.count("neighbours"));
  EdgeSet present(edges, workers);
  for (Edge& edge : edges) {
    if (draws.unit() > probability || degree[edge.u] == nodes - 1) continue;
    workers.throw_if_stopped();
    Edge moved = edge;
    while (moved.u == moved.v || present.contains(moved)) moved.v = draws.below(nodes);
    --degree[edge.v];
    ++degree[moved.v];
    present.replace(edge, moved);
  }
}

Network draw_ws(const Values& values, const Seed& seed, const Backend& backend) {
  const ModelPlan plan = plan_ws(values, backend);
  std::vector<Edge> edges;
  edges.reserve(plan.edges);
  for (Node reach = 1; edges.size() < plan.edges; ++reach) {
    for (Node u = 0; u < plan.nodes; ++u) edges.push_back({u, (u + reach) % plan.nodes});
  }
  rewire(edges, values, Draws(seed.stream(Purpose::model_links)), backend.workers);
  return {.graph = make_graph(plan.nodes, std::move(edges), backend.workers)};
}

}  // namespace

Model ws_model() {
  return {
      "ws",
      "Watts-Strogatz: a ring with some links moved at random",
      {required(nodes_parameter()),
       count_key("neighbours", "each node's neighbours in the ring, an even number", {2, kMaxNodes},
                 4),
       real_key("rewire", "the probability that a link's far end moves", {0, 1}, 0.1)},
      plan_ws,
      draw_ws,
      {{"The WS model", "D. J. Watts, S. H. Strogatz, Nature 393, 440 (1998). doi:10.1038/30918"}}};
}

}  // namespace netfray
