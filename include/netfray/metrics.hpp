#pragma once

// Reals are formed from the back ends' integers here, once. docs/metrics.md has the definitions.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "netfray/counts.hpp"
#include "netfray/declaration.hpp"
#include "netfray/table.hpp"
#include "netfray/weighted.hpp"

namespace netfray {

/// Of greedy routes within the largest component.
struct RouteTotals {
  Estimate success{};
  Estimate stretch{};
  Node targets = 0;  ///< 0 if there is no link
};

/// What is known of one step.
struct Observation {
  Node original_nodes = 0;
  StepCounts counts{};
  std::optional<WeightedEfficiency> weighted{};
  std::optional<TripTotals> trips{};
  double straight_closeness = 0;  ///< the sum of 1/d over ordered pairs, along straight lines
  RouteTotals routes{};
};

/// The bounds are those of a 95% interval where sources were sampled, and else the value itself.
struct Reading {
  Cell value{};
  Cell low = value;
  Cell high = value;
};

/// The work that a metric rests on.
enum class Basis {
  size,
  degrees,
  triangles,
  neighbourhoods,
  components,
  distances,
  trips,
  routes,
  weighted_distances,
  weighted_neighbourhoods,
  weighted_triangles,
  straight_lines  ///< beside the weighted distances
};

struct Metric {
  std::string_view name;
  std::string_view help;
  Basis basis;
  Reading (*read)(const Observation&);
  std::string_view label{};  ///< for a reader, where the name with spaces will not do
  Citation citation{};
  /// What it makes of directions. With `tells_of`, it is left out of an undirected graph's
  /// defaults.
  enum class Directions { follows, ignores, tells_of } directions = Directions::follows;

  bool weighted() const { return basis >= Basis::weighted_distances; }
};

std::span<const Metric> metrics();

/// Throws InputError, naming the nearest metric.
const Metric& find_metric(std::string_view name);

/// The efficiency that is ranked, halved, repaired and reinforced: that of the trips if there is a
/// demand, and else over the original N, by the lengths if there are any.
const Metric& ranked_efficiency(const Outline& outline);

/// The sum of 1/d.
Estimate total_closeness(const StepCounts& counts);

/// The sum of d within the largest component.
Estimate giant_distances(const StepCounts& counts);

/// The largest component's sample, or null if all its nodes were sources.
const ComponentSample* giant_sample(const StepCounts& counts);

/// n (n - 1).
double ordered_pairs(Count nodes);

/// The sum of the clustering coefficients of the nodes of one degree, in an undirected graph.
double summed_clustering(const DegreeClass& nodes);

/// The same in any graph, for one of counts.degrees.
double summed_clustering(const StepCounts& counts, const DegreeClass& nodes);

/// A sum that was kept in units of kFixedOne.
double from_fixed(Wide sum);

}  // namespace netfray
