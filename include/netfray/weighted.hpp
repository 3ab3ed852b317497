#pragma once

#include <vector>

#include "netfray/counts.hpp"
#include "netfray/declaration.hpp"
#include "netfray/journal.hpp"

namespace netfray {

/// How weights enter local efficiency: through the distances alone, or as in the Brain Connectivity
/// Toolbox, modified (Wang et al. 2016) or original (Rubinov and Sporns 2010).
enum class LocalForm { raw, bct, bct_original };

struct WeightedRequest {
  bool global = true;  ///< and with it the path length and the diameter
  bool local = true;
  LocalForm local_form = LocalForm::raw;
  bool per_node = false;
  bool clustering = false;
  Node sources = 0;  ///< as in a Request, for what is global
  Stream stream{};
};

/// Means over the nodes present; 0 with fewer than two.
struct WeightedEfficiency {
  double global = 0;
  double local = 0;
  std::vector<double> node_global{};  ///< mean 1/d, by node of the whole graph
  std::vector<double> node_local{};

  double global_margin = 0;   ///< the half-width of a 95% interval, from a sample
  Estimate path_length{};     ///< in the largest component; 0 if that has no pair
  double diameter = 0;        ///< the same, and from a sample a lower bound
  double diameter_limit = 0;  ///< an upper bound; 0 if a directed sample gives none
  bool giant_sampled = false;
  double clustering = 0;
  std::vector<double> node_clustering{};
  bool operator==(const WeightedEfficiency&) const = default;
};

/// One result for each step. docs/paths.md has the formulas. The journal is for a single step.
/// Throws InputError if the graph has no weights, or if doubles cannot hold their range.
std::vector<WeightedEfficiency> weighted_efficiency(const Backend& backend, const Graph& graph,
                                                    const Sequence& sequence,
                                                    const WeightedRequest& request,
                                                    const Journal& journal = {});

/// How the trips of a demand fare, along the lengths if there are any.
struct TripTotals {
  double efficiency = 0;  ///< the mean of 1/d over all trips
  double served = 0;      ///< the share of them that have a path
  double length = 0;      ///< the mean of d over those; 0 if there are none
  bool operator==(const TripTotals&) const = default;
};

/// Searches from each origin. Throws InputError if the graph has no demand.
TripTotals follow_trips(const Backend& backend, const Graph& graph, const Journal& journal = {});

struct NodeTriangles {
  Count count = 0;        ///< with directions ignored
  double clustering = 0;  ///< with directions (Fagiolo 2007) and weights (Onnela et al. 2005)

  bool operator==(const NodeTriangles&) const = default;
};

/// Those of each node.
std::vector<NodeTriangles> triangles(const Backend& backend, const Graph& graph);

/// A rough time for one step on one thread.
double weighted_cpu_seconds(const Outline& outline, const WeightedRequest& request);

}  // namespace netfray
