// Every metric is declared here.

#include "netfray/metrics.hpp"

#include <algorithm>

#include "netfray/parameters.hpp"

namespace netfray {
namespace {

Reading whole(Count value) { return {static_cast<std::int64_t>(value)}; }

Reading ratio(double numerator, double denominator) {
  return denominator == 0 ? Reading{} : Reading{numerator / denominator};
}

template <class Term>
auto over_degrees(const Observation& seen, Term term) {
  decltype(term(DegreeClass{})) sum = 0;
  for (const DegreeClass& nodes : seen.counts.degrees) sum += term(nodes);
  return sum;
}

Reading efficiency(const Observation& seen, Node nodes) {
  if (nodes < 2) return {0.0};
  const auto [sum, margin] = total_closeness(seen.counts);
  const double pairs = ordered_pairs(nodes);
  return {sum / pairs, std::max(sum - margin, 0.0) / pairs, std::min(sum + margin, pairs) / pairs};
}

Reading local_efficiency(const Observation& seen) {
  const double sum = over_degrees(seen, [](const DegreeClass& nodes) {
    return nodes.degree < 2 ? 0
                            : from_fixed(nodes.neighbour_closeness) / ordered_pairs(nodes.degree);
  });
  return {sum / std::max<Node>(seen.counts.nodes, 1)};
}

Reading path_length(const Observation& seen) {
  const double pairs = ordered_pairs(seen.counts.giant_nodes);
  if (pairs == 0) return {};
  const auto [sum, margin] = giant_distances(seen.counts);
  return {sum / pairs, std::max(sum - margin, pairs) / pairs, (sum + margin) / pairs};
}

// From a sample, both bounds are certain: any two nodes can meet by way of any source.
Reading diameter(const Observation& seen) {
  if (seen.counts.giant_nodes < 2) return {};
  const ComponentSample* sample = giant_sample(seen.counts);
  if (sample == nullptr) return whole(seen.counts.giant_pairs.size() - 1);
  const auto [least, most] = std::ranges::minmax(sample->sources, {}, &SourceSums::eccentricity);
  return {.value = std::int64_t{most.eccentricity}, .high = 2 * std::int64_t{least.eccentricity}};
}

Count nodes_degree_ge2(const Observation& seen) {
  return over_degrees(seen,
                      [](const DegreeClass& nodes) { return nodes.degree < 2 ? 0 : nodes.nodes; });
}

Count triangle_corners(const Observation& seen) {
  return over_degrees(seen, [](const DegreeClass& nodes) { return nodes.triangles; });
}

Reading transitivity(const Observation& seen) {
  const double triples = over_degrees(
      seen, [](const DegreeClass& nodes) { return nodes.nodes * ordered_pairs(nodes.degree) / 2; });
  return ratio(static_cast<double>(triangle_corners(seen)), triples);
}

// Degrees are taken from the whole number nearest their mean, so that nothing cancels in doubles.
Reading assortativity(const Observation& seen) {
  using Signed = __int128_t;
  const Signed ends = 2 * Signed{seen.counts.edges};
  if (ends == 0) return {};
  const Signed squares = over_degrees(seen, [](const DegreeClass& nodes) {
    return Signed{nodes.nodes} * nodes.degree * nodes.degree;
  });
  const Signed centre = (squares + ends / 2) / ends;
  Signed own = 0;
  Signed across = 0;
  for (const DegreeClass& nodes : seen.counts.degrees) {
    const Signed stubs = Signed{nodes.nodes} * nodes.degree;
    const Signed offset = nodes.degree - centre;
    own += stubs * offset * offset;
    across += offset * (nodes.neighbour_degrees - stubs * centre);
  }
  const auto rest = static_cast<double>(squares - centre * ends);
  const double shift = rest * rest / static_cast<double>(ends);
  return ratio(static_cast<double>(across) - shift, static_cast<double>(own) - shift);
}

using Seen = const Observation&;

constexpr Metric kMetrics[] = {
    {"global_efficiency",
     "mean 1/d over pairs of the nodes present",
     Basis::distances,
     [](Seen seen) { return efficiency(seen, seen.counts.nodes); },
     "",
     {"Efficiency", "V. Latora, M. Marchiori, Phys. Rev. Lett. 87, 198701 (2001)."}},
    {"global_efficiency_original_n", "the same sum of 1/d, over the intact network's pairs",
     Basis::distances, [](Seen seen) { return efficiency(seen, seen.original_nodes); },
     "global efficiency (original N)"},
    {"local_efficiency", "mean global efficiency of a node's neighbourhood; 0 below degree 2",
     Basis::neighbourhoods, local_efficiency},
    {"path_length",
     "mean distance in the largest component",
     Basis::distances,
     path_length,
     "",
     {"Many searches at once", "M. Then et al., Proc. VLDB Endow. 8, 449 (2014)."}},
    {"diameter", "greatest distance in the largest component", Basis::distances, diameter},
    {"clustering",
     "mean clustering coefficient; 0 below degree 2",
     Basis::triangles,
     [](Seen seen) { return ratio(over_degrees(seen, summed_clustering), seen.counts.nodes); },
     "",
     {"Clustering", "D. J. Watts, S. H. Strogatz, Nature 393, 440 (1998)."}},
    {"clustering_degree_ge2", "mean clustering coefficient of the nodes of degree 2 or more",
     Basis::triangles,
     [](Seen seen) {
       return ratio(over_degrees(seen, summed_clustering),
                    static_cast<double>(nodes_degree_ge2(seen)));
     },
     "clustering (k ≥ 2)"},
    {"nodes_degree_ge2", "nodes of degree 2 or more", Basis::degrees,
     [](Seen seen) { return whole(nodes_degree_ge2(seen)); }, "nodes with k ≥ 2"},
    {"transitivity", "3 x triangles / connected triples", Basis::triangles, transitivity},
    {"triangles", "triangles", Basis::triangles,
     [](Seen seen) { return whole(triangle_corners(seen) / 3); }},
    {"components", "components, isolated nodes included", Basis::components,
     [](Seen seen) { return whole(seen.counts.components); }},
    {"giant_nodes", "nodes of the largest component", Basis::components,
     [](Seen seen) { return whole(seen.counts.giant_nodes); }, "largest component"},
    {"giant_fraction", "the largest component's share of the intact network's nodes",
     Basis::components,
     [](Seen seen) { return ratio(seen.counts.giant_nodes, seen.original_nodes); },
     "largest component / N"},
    {"mean_degree", "mean degree, isolated nodes included", Basis::size,
     [](Seen seen) {
       return ratio(2 * static_cast<double>(seen.counts.edges), seen.counts.nodes);
     }},
    {"max_degree", "highest degree", Basis::degrees,
     [](Seen seen) {
       return whole(seen.counts.degrees.empty() ? 0 : seen.counts.degrees.back().degree);
     },
     "highest degree"},
    {"assortativity", "Pearson correlation of the degrees at an edge's two ends", Basis::degrees,
     assortativity},
    {"weighted_global_efficiency", "global efficiency with distances that sum lengths",
     Basis::weighted_distances,
     [](Seen seen) { return seen.weighted ? Reading{seen.weighted->global} : Reading{}; }},
    {"weighted_local_efficiency",
     "local efficiency with weights, in the form that local_form names",
     Basis::weighted_neighbourhoods,
     [](Seen seen) { return seen.weighted ? Reading{seen.weighted->local} : Reading{}; },
     "",
     {"Weighted local efficiency", "M. Rubinov, O. Sporns, NeuroImage 52, 1059 (2010)."}},
};

}  // namespace

double summed_clustering(const DegreeClass& nodes) {
  return nodes.degree < 2 ? 0
                          : 2 * static_cast<double>(nodes.triangles) / ordered_pairs(nodes.degree);
}

std::span<const Metric> metrics() { return kMetrics; }

const Metric& find_metric(std::string_view name) { return find_named("metric", name, metrics()); }

}  // namespace netfray
