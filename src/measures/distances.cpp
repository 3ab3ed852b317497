// Sums over pairs: exact for components searched from every node, estimated for the others.

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

#include "netfray/metrics.hpp"

namespace netfray {
namespace {

// Each component is a stratum, sampled without replacement.
class StratifiedSum {
 public:
  explicit StratifiedSum(double exact) : sum_(exact) {}

  template <class Term>
  void add(const ComponentSample& sample, Term term) {
    const auto drawn = static_cast<double>(sample.sources.size());
    const double nodes = sample.nodes;
    double mean = 0;
    for (const SourceSums& source : sample.sources) mean += term(source);
    mean /= drawn;
    double squares = 0;
    for (const SourceSums& source : sample.sources)
      squares += (term(source) - mean) * (term(source) - mean);
    sum_ += nodes * mean;
    variance_ += nodes * (nodes - drawn) * squares / (drawn * (drawn - 1));
    freedom_ = drawn - 1;
  }

  Estimate estimate() const {
    if (freedom_ == 0) return {sum_};
    return {sum_, quantile(boost::math::students_t(freedom_), 0.975) * std::sqrt(variance_)};
  }

 private:
  double sum_;
  double variance_ = 0;
  double freedom_ = 0;
};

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
  StratifiedSum sum(closeness(counts.giant_pairs) + closeness(counts.other_pairs));
  for (const ComponentSample& sample : counts.samples)
    sum.add(sample, [](const SourceSums& source) { return from_fixed(source.closeness); });
  return sum.estimate();
}

Estimate giant_distances(const StepCounts& counts) {
  Wide exact = 0;
  for (std::size_t d = 1; d < counts.giant_pairs.size(); ++d)
    exact += Wide{counts.giant_pairs[d]} * d;
  StratifiedSum sum(static_cast<double>(exact));
  if (const ComponentSample* sample = giant_sample(counts)) {
    sum.add(*sample,
            [](const SourceSums& source) { return static_cast<double>(source.distances); });
  }
  return sum.estimate();
}

}  // namespace netfray
