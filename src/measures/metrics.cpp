// Every metric is declared here.

#include "netfray/metrics.hpp"

#include <algorithm>
#include <cmath>

#include "measures/tail.hpp"
#include "netfray/parameters.hpp"

namespace netfray {
namespace {

Reading whole(Count value) { return {static_cast<std::int64_t>(value)}; }

Reading ratio(double numerator, double denominator) {
  return denominator == 0 ? Reading{} : Reading{numerator / denominator};
}

template <class Term>
auto sum_over(const std::vector<DegreeClass>& classes, Term term) {
  decltype(term(DegreeClass{})) sum = 0;
  for (const DegreeClass& nodes : classes) sum += term(nodes);
  return sum;
}

// The nodes by their numbers of neighbours, whichever way an arc runs.
const std::vector<DegreeClass>& skeleton(const Observation& seen) {
  return seen.counts.directed ? seen.counts.arcs.skeleton : seen.counts.degrees;
}

Count links(const Observation& seen) {
  return seen.counts.directed ? seen.counts.arcs.links : seen.counts.edges;
}

double all_clustering(const Observation& seen) {
  return sum_over(seen.counts.degrees,
                  [&](const DegreeClass& nodes) { return summed_clustering(seen.counts, nodes); });
}

Reading efficiency(const Observation& seen, Node nodes) {
  if (nodes < 2) return {0.0};
  const auto [sum, margin] = total_closeness(seen.counts);
  const double pairs = ordered_pairs(nodes);
  return {sum / pairs, std::max(sum - margin, 0.0) / pairs, std::min(sum + margin, pairs) / pairs};
}

Reading local_efficiency(const Observation& seen) {
  const double sum = sum_over(skeleton(seen), [](const DegreeClass& nodes) {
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

// From a sample, both bounds are certain: without directions, any two nodes can meet by way of any
// source.
Reading diameter(const Observation& seen) {
  if (seen.counts.giant_nodes < 2) return {};
  const ComponentSample* sample = giant_sample(seen.counts);
  const bool directed = seen.counts.directed;
  if (sample == nullptr)
    return whole(directed ? seen.counts.arcs.exact.eccentricity
                          : seen.counts.giant_pairs.size() - 1);
  const auto [least, most] = std::ranges::minmax(sample->sources, {}, &SourceSums::eccentricity);
  return {.value = std::int64_t{most.eccentricity},
          .high = directed ? Cell() : Cell(2 * std::int64_t{least.eccentricity})};
}

Count nodes_degree_ge2(const Observation& seen) {
  return sum_over(seen.counts.degrees,
                  [](const DegreeClass& nodes) { return nodes.degree < 2 ? 0 : nodes.nodes; });
}

Count triangle_corners(const Observation& seen) {
  return sum_over(skeleton(seen), [](const DegreeClass& nodes) { return nodes.triangles; });
}

Reading transitivity(const Observation& seen) {
  const double triples = sum_over(skeleton(seen), [](const DegreeClass& nodes) {
    return nodes.nodes * ordered_pairs(nodes.degree) / 2;
  });
  return ratio(static_cast<double>(triangle_corners(seen)), triples);
}

// Degrees are taken from the whole number nearest their mean, so that nothing cancels in doubles.
Reading assortativity(const Observation& seen) {
  using Signed = __int128_t;
  const Signed ends = 2 * Signed{links(seen)};
  if (ends == 0) return {};
  const Signed squares = sum_over(skeleton(seen), [](const DegreeClass& nodes) {
    return Signed{nodes.nodes} * nodes.degree * nodes.degree;
  });
  const Signed centre = (squares + ends / 2) / ends;
  Signed own = 0;
  Signed across = 0;
  for (const DegreeClass& nodes : skeleton(seen)) {
    const Signed stubs = Signed{nodes.nodes} * nodes.degree;
    const Signed offset = nodes.degree - centre;
    own += stubs * offset * offset;
    across += offset * (nodes.neighbour_degrees - stubs * centre);
  }
  const auto rest = static_cast<double>(squares - centre * ends);
  const double shift = rest * rest / static_cast<double>(ends);
  return ratio(static_cast<double>(across) - shift, static_cast<double>(own) - shift);
}

Reading around(double value, double margin) {
  return {value, std::max(value - margin, 0.0), value + margin};
}

Reading weighted_efficiency_over(const Observation& seen, Node nodes) {
  if (!seen.weighted) return {};
  const double share = nodes < 2 ? 0 : ordered_pairs(seen.counts.nodes) / ordered_pairs(nodes);
  return around(seen.weighted->global * share, seen.weighted->global_margin * share);
}

Reading weighted_path_length(const Observation& seen) {
  if (!seen.weighted || seen.weighted->diameter == 0) return {};
  return around(seen.weighted->path_length.value, seen.weighted->path_length.margin);
}

Reading weighted_diameter(const Observation& seen) {
  if (!seen.weighted || seen.weighted->diameter == 0) return {};
  const double limit = seen.weighted->diameter_limit;
  return {.value = seen.weighted->diameter, .high = limit > 0 ? Cell(limit) : Cell()};
}

Reading efficiency_ratio(const Observation& seen) {
  if (!seen.weighted || std::isinf(seen.straight_closeness)) return {};
  return ratio(seen.weighted->global * ordered_pairs(seen.counts.nodes), seen.straight_closeness);
}

Reading greedy_success(const Observation& seen) {
  if (seen.routes.targets == 0) return {};
  const auto [share, margin] = seen.routes.success;
  return {share, std::max(share - margin, 0.0), std::min(share + margin, 1.0)};
}

Reading greedy_stretch(const Observation& seen) {
  if (seen.routes.targets == 0) return {};
  const auto [stretch, margin] = seen.routes.stretch;
  return {stretch, std::max(stretch - margin, 1.0), stretch + margin};
}

using Seen = const Observation&;
using enum Metric::Directions;

constexpr Metric kMetrics[] = {
    {"global_efficiency",
     "mean 1/d over pairs of the nodes present",
     Basis::distances,
     [](Seen seen) { return efficiency(seen, seen.counts.nodes); },
     "",
     {"Efficiency",
      "V. Latora, M. Marchiori, Phys. Rev. Lett. 87, 198701 (2001). "
      "doi:10.1103/PhysRevLett.87.198701"}},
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
     {"Many searches at once",
      "M. Then et al., Proc. VLDB Endow. 8, 449 (2014). doi:10.14778/2735496.2735507"}},
    {"diameter", "greatest distance in the largest component", Basis::distances, diameter},
    {"clustering",
     "mean clustering coefficient; 0 below degree 2",
     Basis::triangles,
     [](Seen seen) { return ratio(all_clustering(seen), seen.counts.nodes); },
     "",
     {"Clustering", "D. J. Watts, S. H. Strogatz, Nature 393, 440 (1998). doi:10.1038/30918"}},
    {"clustering_degree_ge2", "mean clustering coefficient of the nodes of degree 2 or more",
     Basis::triangles,
     [](Seen seen) {
       return ratio(all_clustering(seen), static_cast<double>(nodes_degree_ge2(seen)));
     },
     "clustering (k ≥ 2)"},
    {"nodes_degree_ge2", "nodes of degree 2 or more", Basis::degrees,
     [](Seen seen) { return whole(nodes_degree_ge2(seen)); }, "nodes with k ≥ 2"},
    {"transitivity",
     "3 x triangles / connected triples",
     Basis::triangles,
     transitivity,
     "",
     {},
     ignores},
    {"triangles",
     "triangles",
     Basis::triangles,
     [](Seen seen) { return whole(triangle_corners(seen) / 3); },
     "",
     {},
     ignores},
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
    {"assortativity",
     "Pearson correlation of the degrees at an edge's two ends",
     Basis::degrees,
     assortativity,
     "",
     {},
     ignores},
    {"weak_giant_nodes",
     "nodes of the largest component with directions ignored",
     Basis::components,
     [](Seen seen) {
       return whole(seen.counts.directed ? seen.counts.arcs.weak_giant_nodes
                                         : seen.counts.giant_nodes);
     },
     "largest weak component",
     {},
     tells_of},
    {"reciprocity",
     "the share of arcs that have a twin the other way",
     Basis::degrees,
     [](Seen seen) {
       const auto edges = static_cast<double>(seen.counts.edges);
       return ratio(seen.counts.directed ? 2 * (edges - static_cast<double>(links(seen))) : edges,
                    edges);
     },
     "",
     {"Directed clustering",
      "G. Fagiolo, Phys. Rev. E 76, 026107 (2007). doi:10.1103/PhysRevE.76.026107"},
     tells_of},
    {"weighted_global_efficiency", "global efficiency with distances that sum lengths",
     Basis::weighted_distances,
     [](Seen seen) { return weighted_efficiency_over(seen, seen.counts.nodes); }},
    {"weighted_global_efficiency_original_n",
     "the same sum of 1/d, over the intact network's pairs", Basis::weighted_distances,
     [](Seen seen) { return weighted_efficiency_over(seen, seen.original_nodes); },
     "weighted efficiency (original N)"},
    {"weighted_local_efficiency",
     "local efficiency with weights, in the form that local_form names",
     Basis::weighted_neighbourhoods,
     [](Seen seen) { return seen.weighted ? Reading{seen.weighted->local} : Reading{}; }},
    {"weighted_path_length", "mean distance by lengths in the largest component",
     Basis::weighted_distances, weighted_path_length},
    {"weighted_diameter", "greatest distance by lengths in the largest component",
     Basis::weighted_distances, weighted_diameter},
    {"weighted_clustering",
     "clustering, with each triangle at the geometric mean of its strengths over the greatest",
     Basis::weighted_triangles,
     [](Seen seen) {
       return seen.weighted && seen.counts.nodes > 0 ? Reading{seen.weighted->clustering}
                                                     : Reading{};
     },
     "",
     {"Weighted clustering",
      "J.-P. Onnela, J. Saramäki, J. Kertész, K. Kaski, Phys. Rev. E 71, 065103 (2005). "
      "doi:10.1103/PhysRevE.71.065103"}},
    {"efficiency_ratio", "the sum of 1/d by lengths, over that along straight lines",
     Basis::straight_lines, efficiency_ratio},
    {"demand_efficiency", "mean 1/d over all trips; one with no path adds 0", Basis::trips,
     [](Seen seen) { return seen.trips ? Reading{seen.trips->efficiency} : Reading{}; },
     "efficiency of trips"},
    {"demand_served", "the share of the trips that have a path", Basis::trips,
     [](Seen seen) { return seen.trips ? Reading{seen.trips->served} : Reading{}; },
     "share of trips served"},
    {"trip_length", "mean distance of the trips that have a path", Basis::trips,
     [](Seen seen) {
       return seen.trips && seen.trips->served > 0 ? Reading{seen.trips->length} : Reading{};
     }},
    {"tail_exponent",
     "exponent of the power law that best fits the highest degrees",
     Basis::degrees,
     [](Seen seen) {
       const std::optional<double> gamma = tail_exponent(seen.counts.degrees);
       return gamma ? Reading{*gamma} : Reading{};
     },
     "",
     {"Power-law tails",
      "A. Clauset, C. R. Shalizi, M. E. J. Newman, SIAM Rev. 51, 661 (2009). "
      "doi:10.1137/070710111"}},
    {"greedy_success",
     "the share of the largest component's pairs that greedy routing joins",
     Basis::routes,
     greedy_success,
     "",
     {"Greedy routing",
      "M. Boguñá, D. Krioukov, K. C. Claffy, Nat. Phys. 5, 74 (2009). doi:10.1038/nphys1130"},
     ignores},
    {"greedy_stretch",
     "mean of hops over distance, of the greedy routes that arrive",
     Basis::routes,
     greedy_stretch,
     "",
     {},
     ignores},
};

}  // namespace

double summed_clustering(const DegreeClass& nodes) {
  return nodes.degree < 2 ? 0
                          : 2 * static_cast<double>(nodes.triangles) / ordered_pairs(nodes.degree);
}

double summed_clustering(const StepCounts& counts, const DegreeClass& nodes) {
  return counts.directed ? counts.arcs.clustering.at(&nodes - counts.degrees.data())
                         : summed_clustering(nodes);
}

std::span<const Metric> metrics() { return kMetrics; }

const Metric& find_metric(std::string_view name) { return find_named("metric", name, metrics()); }

const Metric& ranked_efficiency(const Outline& outline) {
  return find_metric(outline.origins > 0 ? "demand_efficiency"
                     : outline.weighted  ? "weighted_global_efficiency_original_n"
                                         : "global_efficiency_original_n");
}

}  // namespace netfray
