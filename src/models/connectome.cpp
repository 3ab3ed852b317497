#include <cmath>

#include "core/portable_math.hpp"
#include "core/random.hpp"
#include "graph/positions.hpp"
#include "models/catalogue.hpp"

namespace netfray {
namespace {

ModelPlan plan_connectome(const Values& values, const Backend& /*backend*/) {
  const Count nodes = values.count("nodes");
  ModelPlan plan = linear_plan(nodes, pair_count(nodes), 1e-7, 16, 24);
  plan.weighted = true;
  return plan;
}

// Evenly over a unit sphere, along the golden spiral.
Position region(Node v, Node nodes) {
  const double height = 1 - (2.0 * v + 1) / nodes;
  const double turns = v * 0.6180339887498949;
  const double angle = 2 * (turns - std::floor(turns)) - 1;
  const double radius = std::sqrt(1 - height * height);
  return {radius * portable::cos_pi(angle), radius * portable::sin_pi(angle), height};
}

Network draw_connectome(const Values& values, const Seed& seed, const Backend& backend) {
  Graph graph{.nodes = plan_connectome(values, backend).nodes, .weight_kind = WeightKind::strength};
  std::vector<Position> regions(graph.nodes);
  for (Node v = 0; v < graph.nodes; ++v) regions[v] = region(v, graph.nodes);
  const double range = values.real("range");
  const double noise = values.real("noise");
  Draws draws(seed.stream(Purpose::model_links));
  for (Node u = 0; u < graph.nodes; ++u) {
    backend.workers.throw_if_stopped();
    for (Node v = u + 1; v < graph.nodes; ++v) {
      const double radius = std::sqrt(-2 * portable::log(draws.unit()));
      const double normal = radius * portable::cos_pi(draws.unit());
      graph.edges.push_back({u, v});
      graph.weights.push_back(
          portable::exp(noise * normal - chord(regions[u], regions[v]) / range));
    }
  }
  return {std::move(graph)};
}

}  // namespace

Model connectome_model() {
  return {"connectome",
          "a full matrix of strengths that fall exponentially with the distance between regions",
          {required(nodes_parameter()),
           real_key("range",
                    "the distance over which strength falls by e; the regions lie on a unit sphere",
                    {0.01}, 0.3),
           real_key("noise", "the standard deviation of a strength's logarithm", {0, 20}, 1)},
          plan_connectome,
          draw_connectome,
          {{"The exponential distance rule",
            "M. Ercsey-Ravasz et al., Neuron 80, 184 (2013). doi:10.1016/j.neuron.2013.07.036"}}};
}

}  // namespace netfray
