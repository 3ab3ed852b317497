#include "compute/invariants.hpp"

#include <algorithm>
#include <numeric>

#include "netfray/error.hpp"

namespace netfray {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw GpuFault(otherwise);
}

Count pairs_among(Count nodes) { return nodes * (nodes - 1); }

void verify_degrees(const StepCounts& step, const Request& request) {
  Count nodes = 0;
  Count ends = 0;
  Count corners = 0;
  Count squares = 0;  // may wrap round, as the next does alike
  Count neighbour_degrees = 0;
  for (const DegreeClass& alike : step.degrees) {
    nodes += alike.nodes;
    ends += Count{alike.nodes} * alike.degree;
    corners += alike.triangles;
    squares += Count{alike.nodes} * alike.degree * alike.degree;
    neighbour_degrees += alike.neighbour_degrees;
    const Wide pairs = Wide{pairs_among(alike.degree)} * alike.nodes;
    const Wide linked = 2 * Wide{alike.triangles};
    require(linked <= pairs, "nodes have more triangles than pairs of neighbours");
    require(!request.neighbourhoods || (alike.neighbour_closeness >= linked * kFixedOne &&
                                        alike.neighbour_closeness / kFixedOne <= pairs),
            "the closeness in neighbourhoods is out of its bounds");
  }
  require(nodes == step.nodes && ends == 2 * step.edges && squares == neighbour_degrees,
          "the degrees do not sum to twice the edges");
  require(corners % 3 == 0, "the triangles' corners do not come in threes");
}

void verify_sample(const ComponentSample& sample) {
  const Count others = sample.nodes - 1;
  for (const auto& [closeness, distances, eccentricity] : sample.sources) {
    require(eccentricity >= 1 && eccentricity <= others && distances >= others &&
                distances <= others * eccentricity &&
                closeness >= Wide{others} * fixed_inverse(eccentricity) &&
                closeness <= Wide{others} * kFixedOne,
            "a source's distances do not fit its component");
  }
}

void verify_distances(const StepCounts& step, std::optional<Count> joined_pairs) {
  const auto sum = [](const std::vector<Count>& pairs) {
    return std::reduce(pairs.begin(), pairs.end());
  };
  const auto adjacent = [](const std::vector<Count>& pairs) {
    return pairs.size() > 1 ? pairs[1] : 0;
  };
  Count giant = sum(step.giant_pairs);
  Count others = sum(step.other_pairs);
  for (const ComponentSample& sample : step.samples) {
    verify_sample(sample);
    (sample.first_node == step.giant_first_node ? giant : others) += pairs_among(sample.nodes);
  }
  require(giant == pairs_among(step.giant_nodes) &&
              giant + others == joined_pairs.value_or(giant + others),
          "the pairs by distance do not sum to the pairs in the components");
  const Count ends = adjacent(step.giant_pairs) + adjacent(step.other_pairs);
  require(step.samples.empty() ? ends == 2 * step.edges : ends < 2 * step.edges,
          "the pairs at distance 1 are not twice the edges");
}

}  // namespace

void verify_counts(const StepCounts& step, const Request& request,
                   std::optional<Count> joined_pairs) {
  if (step.directed) return;  // its searches were checked one by one
  if (request.degrees) verify_degrees(step, request);
  require(!request.components || (Count{step.giant_nodes} + step.components <= step.nodes + 1 &&
                                  Count{step.giant_nodes} * step.components >= step.nodes &&
                                  step.components + step.edges >= step.nodes),
          "the components do not fit the nodes and edges");
  if (request.distances && request.share.parts == 1) verify_distances(step, joined_pairs);
}

void verify_reach(std::span<const paths::Reach> sums) {
  for (const auto [closeness, distances, farthest] : sums)
    require(closeness >= 0 && farthest >= 0 && distances >= farthest,
            "a sum of distances is negative, or no number");
}

void verify_reach(const paths::Digraph& graph, std::span<const SourceSums> sums) {
  const Count others = std::ranges::count(graph.in_giant, 1) - 1;
  for (std::size_t s = 0; s < sums.size(); ++s) {
    const Node source = graph.sources[s];
    const auto [closeness, distances, eccentricity] = sums[s];
    const Wide adjacent = Wide{graph.rows.degree(source)} * kFixedOne;
    require(closeness >= adjacent &&
                2 * closeness <= adjacent + Wide{graph.rows.nodes()} * kFixedOne &&
                (graph.in_giant[source] == 0 ||
                 (distances >= others && distances <= others * eccentricity)),
            "a source's distances do not fit its arcs and its component");
  }
}

void verify_not_negative(std::span<const double> sums) {
  require(std::ranges::all_of(sums, [](double sum) { return sum >= 0; }),
          "a sum over paths is negative, or no number");
}

}  // namespace netfray
