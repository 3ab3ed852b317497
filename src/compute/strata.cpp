#include "compute/strata.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace netfray {
namespace {

// The standard deviation of a normal distribution with these quartiles, which outliers do not move.
double bulk_deviation(std::vector<double> terms) {
  std::ranges::sort(terms);
  const std::size_t quarter = terms.size() / 4;
  return (terms[terms.size() - 1 - quarter] - terms[quarter]) / 1.349;
}

// The last digit of std::hypot differs between x86 and ARM.
double in_quadrature(double a, double b) {
  const auto [less, more] = std::minmax(a, b);
  return less > 0 ? more * std::sqrt(1 + (less / more) * (less / more)) : more;
}

}  // namespace

double student_quantile(double freedom, double probability) {
  return quantile(boost::math::students_t(freedom), probability);
}

void StratifiedSum::add(double terms, std::span<const double> drawn, Extremes extremes) {
  const auto size = static_cast<double>(drawn.size());
  const double mean = std::accumulate(drawn.begin(), drawn.end(), 0.0) / size;
  double squares = 0;
  for (const double term : drawn) squares += (term - mean) * (term - mean);
  sum_ += terms * mean;
  variance_ += terms * (terms - size) * squares / (size * (size - 1));
  freedom_ = size - 1;
  // On scale-free, random and grid networks, the bound on a term is about 7 such deviations.
  const double deviation = bulk_deviation({drawn.begin(), drawn.end()});
  const double unusual =
      deviation > 0 ? std::clamp((extremes.each / deviation - 7) / 3, 0.0, 1.0) : 1;
  excess_ = in_quadrature(
      excess_, std::max(missed(terms, drawn.size()) * extremes.each * unusual, extremes.together));
}

Estimate StratifiedSum::estimate() const {
  if (freedom_ == 0) return {sum_};
  return {sum_, in_quadrature(student_quantile(freedom_, 0.975) * std::sqrt(variance_), excess_)};
}

}  // namespace netfray
