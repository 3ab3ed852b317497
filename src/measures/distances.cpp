// Sums over pairs: exact for components searched from every node, estimated for the others.

#include <algorithm>
#include <cmath>

#include "compute/strata.hpp"
#include "netfray/metrics.hpp"

namespace netfray {
namespace {

template <class Term>
void add_sample(StratifiedSum& sum, const ComponentSample& sample, StratifiedSum::Extremes extremes,
                Term term) {
  std::vector<double> drawn(sample.sources.size());
  std::ranges::transform(sample.sources, drawn.begin(), term);
  sum.add(sample.nodes, drawn, extremes);
}

TypicalSource typical_source(const ComponentSample& sample) {
  const auto drawn = static_cast<double>(sample.sources.size());
  const double others = sample.nodes - 1;
  TypicalSource mean;
  for (const SourceSums& source : sample.sources) {
    mean.closeness += from_fixed(source.closeness) / others / drawn;
    mean.distance += static_cast<double>(source.distances) / others / drawn;
    mean.eccentricity += source.eccentricity / drawn;
  }
  return mean;
}

StratifiedSum::Extremes extreme_closeness(const StepCounts& counts, const ComponentSample& sample) {
  // Outside a directed graph's giant, any node may be the one that leads to all others.
  if (counts.directed && sample.first_node != counts.giant_first_node)
    return {counts.arcs.weak_giant_nodes / 2.0};
  // The neighbours of a hub are close to each other, however far they are from the sources.
  const double hub =
      counts.degrees.empty() ? 0 : std::min(counts.degrees.back().degree, sample.nodes);
  return {(sample.nodes - 1) * typical_source(sample).closeness_range(),
          std::min(hub + 1, StratifiedSum::missed(sample.nodes, sample.sources.size())) * hub / 2};
}

double closeness(const std::vector<Count>& pairs) {
  double sum = 0;
  for (std::size_t d = pairs.size(); d-- > 1;)
    sum += static_cast<double>(pairs[d]) / static_cast<double>(d);
  return sum;
}

}  // namespace

double ordered_pairs(Count nodes) {
  return nodes < 2 ? 0 : static_cast<double>(nodes * (nodes - 1));
}

double from_fixed(Wide sum) { return static_cast<double>(sum) / static_cast<double>(kFixedOne); }

const ComponentSample* giant_sample(const StepCounts& counts) {
  const auto found =
      std::ranges::find(counts.samples, counts.giant_first_node, &ComponentSample::first_node);
  return found == counts.samples.end() ? nullptr : &*found;
}

Estimate total_closeness(const StepCounts& counts) {
  StratifiedSum sum(closeness(counts.giant_pairs) + closeness(counts.other_pairs) +
                    from_fixed(counts.arcs.exact.closeness));
  for (const ComponentSample& sample : counts.samples)
    add_sample(sum, sample, extreme_closeness(counts, sample),
               [](const SourceSums& source) { return from_fixed(source.closeness); });
  return sum.estimate();
}

Estimate giant_distances(const StepCounts& counts) {
  Wide exact = counts.arcs.exact.distances;
  for (std::size_t d = 1; d < counts.giant_pairs.size(); ++d)
    exact += Wide{counts.giant_pairs[d]} * d;
  StratifiedSum sum(static_cast<double>(exact));
  if (const ComponentSample* sample = giant_sample(counts)) {
    add_sample(sum, *sample, {(sample->nodes - 1) * typical_source(*sample).distance_range()},
               [](const SourceSums& source) { return static_cast<double>(source.distances); });
  }
  return sum.estimate();
}

}  // namespace netfray
