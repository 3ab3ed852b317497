#include <algorithm>

#include "core/random.hpp"
#include "core/refuse.hpp"
#include "models/catalogue.hpp"

namespace netfray {
namespace {

// Draws pairs until `wanted` are distinct, which favours none. For up to half of all pairs, each
// round finds half or more of those still missing.
std::vector<Edge> distinct_pairs(Node nodes, Count wanted, Stream stream, const Workers& workers) {
  std::vector<Edge> edges;
  for (Count round = 0; edges.size() < wanted; ++round) {
    std::vector<Edge> more(wanted - edges.size());
    workers.for_ranges(more.size(), 1 << 16, [&](Count begin, Count end) {
      for (Count i = begin; i < end; ++i) {
        const RandomBits bits = random_bits(stream, i, round);
        const auto u = static_cast<Node>(to_below(bits.first, nodes));
        const auto v = static_cast<Node>(to_below(bits.second, nodes - 1));
        more[i] = {u, v < u ? v : v + 1};
      }
    });
    more = make_graph(nodes, std::move(more), workers).edges;
    if (round == 0) {
      edges = std::move(more);
      continue;
    }
    std::erase_if(more, [&](Edge edge) { return std::ranges::binary_search(edges, edge); });
    const auto middle = edges.insert(edges.end(), more.begin(), more.end());
    std::inplace_merge(edges.begin(), middle, edges.end());
  }
  return edges;
}

std::vector<Edge> all_pairs_but(Node nodes, std::span<const Edge> absent, const Workers& workers) {
  std::vector<Edge> edges;
  edges.reserve(pair_count(nodes) - absent.size());
  for (Node u = 0; u < nodes; ++u) {
    workers.throw_if_stopped();
    for (Node v = u + 1; v < nodes; ++v) {
      if (!absent.empty() && absent.front() == Edge{u, v}) {
        absent = absent.subspan(1);
      } else {
        edges.push_back({u, v});
      }
    }
  }
  return edges;
}

ModelPlan plan_er(const Values& values, const Backend& /*backend*/) {
  const Count nodes = values.count("nodes");
  const Count edges = values.count("edges");
  if (edges > pair_count(nodes)) {
    refuse(R"("edges" is {}, but must be at most {}, the pairs of {} nodes)", edges,
           pair_count(nodes), nodes);
  }
  return linear_plan(nodes, edges, 5e-8, 16, 0);
}

Network draw_er(const Values& values, const Seed& seed, const Backend& backend) {
  const ModelPlan plan = plan_er(values, backend);
  const Count absent = pair_count(plan.nodes) - plan.edges;
  std::vector<Edge> edges = distinct_pairs(plan.nodes, std::min(plan.edges, absent),
                                           seed.stream(Purpose::model_links), backend.workers);
  if (absent < plan.edges) edges = all_pairs_but(plan.nodes, edges, backend.workers);
  return {.graph = {.nodes = plan.nodes, .edges = std::move(edges)}};
}

}  // namespace

Model er_model() {
  return {
      "er",
      "Erdos-Renyi: a given number of edges, chosen uniformly",
      {required(nodes_parameter()),
       required(count_key("edges", "the number of edges", {0, kMaxEdges}))},
      plan_er,
      draw_er,
      {{"The ER model",
        "P. Erdős, A. Rényi, Publ. Math. Debrecen 6, 290 (1959). doi:10.5486/PMD.1959.6.3-4.12"}}};
}

}  // namespace netfray
