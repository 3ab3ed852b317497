#include "core/refuse.hpp"
#include "geometry/embedding.hpp"
#include "graph/components.hpp"
#include "transforms/catalogue.hpp"

namespace netfray {
namespace {

// Of a graph that is not at hand, the size stays as an upper bound.
void outline_embedded(const Values& /*values*/, const Graph* known, Outline& outline) {
  if (outline.mapped) refuse(R"("coordinates" and "embed" both place the nodes; give only one)");
  outline.on_circle = outline.mapped = true;
  if (known == nullptr) return;
  const Graph giant = largest_component(*known, Workers(1)).graph;
  circle::require_embeddable(giant.nodes, make_graph(giant.nodes, giant.edges).edges.size());
  outline.nodes = giant.nodes;
  outline.edges = giant.edges.size();
}

void plan_embedding(const Values& /*values*/, ModelPlan& plan) {
  const double seconds = circle::embedding_seconds(plan.nodes, plan.edges);
  plan.cpu_seconds += seconds;
  plan.sampling_seconds += seconds / 2;
  plan.memory.host += circle::embedding_bytes(plan.nodes, plan.edges);
}

}  // namespace

Transform embed_transform() {
  return {{flag_key("embed", "keep the largest component, and find its hidden geometry", false)},
          "embedded",
          true,
          outline_embedded,
          plan_embedding,
          [](Network network, const Values&, const Seed& seed, const Backend& backend) {
            network = circle::largest_part(std::move(network), backend.workers);
            circle::embed(network, {}, seed, backend);
            return network;
          }};
}

}  // namespace netfray
