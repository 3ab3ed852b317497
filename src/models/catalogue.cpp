#include "models/catalogue.hpp"

#include "core/catalogue.hpp"
#include "core/refuse.hpp"

namespace netfray {

std::span<const Model> models() {
  static const std::vector<Model> all{
      NETFRAY_DECLARED(Model, ba_model), NETFRAY_DECLARED(Model, ke_model),
      NETFRAY_DECLARED(Model, er_model), NETFRAY_DECLARED(Model, ws_model),
      NETFRAY_DECLARED(Model, s1_model), NETFRAY_DECLARED(Model, connectome_model),
  };
  return all;
}

const Model& find_model(std::string_view name) { return find_named("model", name, models()); }

Parameter nodes_parameter() { return count_key("nodes", "the number of nodes", {1, kMaxNodes}); }

ModelPlan linear_plan(Count nodes, Count edges, double seconds_per_edge, Count bytes_per_edge,
                      Count bytes_per_node) {
  if (edges > kMaxEdges)
    refuse("this network would have {} edges; the limit is {}", edges, kMaxEdges);
  return {.nodes = static_cast<Node>(nodes),
          .edges = edges,
          .cpu_seconds = seconds_per_edge * static_cast<double>(edges),
          .memory = {.host = bytes_per_edge * edges + bytes_per_node * nodes}};
}

}  // namespace netfray
