// Thresholds on the strength of links.

#include <algorithm>
#include <numeric>

#include "core/refuse.hpp"
#include "core/steps.hpp"
#include "netfray/sequence.hpp"
#include "transforms/catalogue.hpp"

namespace netfray {
namespace {

Count links_at_density(const Values& values, Node nodes, bool directed) {
  if (!values.contains("density")) return kMaxEdges;
  const Count pairs = Count{nodes} * (nodes - 1) / (directed ? 1 : 2);
  const double density = values.real("density");
  if (density * static_cast<double>(pairs) > kMaxEdges) return kMaxEdges;
  return Decimal::of(density).times(pairs);
}

std::vector<Count> heavy_enough(const Values& values, const Graph& graph) {
  const double least = values.contains("min_weight") ? values.real("min_weight") : 0;
  if (least > 0 && graph.weight_kind == WeightKind::length)
    throw InputError(
        R"("min_weight" is for strengths, but these weights are lengths; use "density")");
  std::vector<Count> links;
  for (Count e = 0; e < graph.edges.size(); ++e) {
    if (graph.weights[e] >= least) links.push_back(e);
  }
  return links;
}

void outline_strongest(const Values& values, const Graph* known, Outline& outline) {
  require(Need::weights, outline, "a threshold on strength");
  if (known != nullptr) outline.edges = heavy_enough(values, *known).size();
  outline.edges =
      std::min(outline.edges, links_at_density(values, outline.nodes, outline.directed));
}

// Links are in the order of their ends' names, which so decides ties.
Network keep_strongest(Network network, const Values& values, const Seed& /*seed*/,
                       const Backend& /*backend*/) {
  Graph& graph = network.graph;
  std::vector<Count> links = heavy_enough(values, graph);
  const Count wanted = links_at_density(values, graph.nodes, graph.directed);
  if (wanted < links.size()) {
    const double sign = graph.weight_kind == WeightKind::length ? 1 : -1;
    const auto rank = [&](Count e) { return std::pair(sign * graph.weights[e], e); };
    std::ranges::nth_element(links, links.begin() + static_cast<long>(wanted), {}, rank);
    const double first_lost = graph.weights[links[wanted]];
    links.resize(wanted);
    if (std::ranges::count(links, first_lost, [&](Count e) { return graph.weights[e]; }) > 0)
      network.notes.emplace_back(
          "weights tie at the cut for a density, and go by the nodes' names");
  } else if (values.contains("density") && wanted > links.size()) {
    network.notes.emplace_back("too few links for a density, so all are kept");
  }
  Sequence kept{.edge_life = std::vector<Step>(graph.edges.size())};
  for (const Count e : links) kept.edge_life[e] = 1;
  graph = graph_at(graph, kept);
  return network;
}

void plan_one_pass(const Values& /*values*/, ModelPlan& plan) {
  plan.cpu_seconds += 3e-8 * static_cast<double>(plan.edges);
  plan.memory.host += 44 * plan.edges;
}

}  // namespace

Transform strongest_transform() {
  return {{list_key("min_weight",
                    "keep the links of at least this strength; several, or a range from:to:step, "
                    "are a sweep"),
           list_key("density",
                    "keep the strongest links, as this share of all pairs; several, or a range, "
                    "are a sweep")},
          "thresholded",
          false,
          outline_strongest,
          plan_one_pass,
          keep_strongest};
}

Transform binarize_transform() {
  return {
      {flag_key("binarize",
                "drop the weights after any threshold, as happens for a file read without them")},
      "unweighted",
      false,
      [](const Values&, const Graph*, Outline& outline) {
        outline.weighted = outline.straight_links = false;
      },
      [](const Values&, ModelPlan&) {},
      [](Network network, const Values&, const Seed&, const Backend&) {
        network.graph.weight_kind = WeightKind::none;
        network.graph.weights = {};
        return network;
      }};
}

}  // namespace netfray
