#include "compute/strata.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>
#include <numeric>

namespace netfray {

double student_quantile(double freedom, double probability) {
  return quantile(boost::math::students_t(freedom), probability);
}

void StratifiedSum::add(double terms, std::span<const double> drawn, double excess) {
  const auto size = static_cast<double>(drawn.size());
  const double mean = std::accumulate(drawn.begin(), drawn.end(), 0.0) / size;
  double squares = 0;
  for (const double term : drawn) squares += (term - mean) * (term - mean);
  sum_ += terms * mean;
  variance_ += terms * (terms - size) * squares / (size * (size - 1));
  freedom_ = size - 1;
  excess_ = std::hypot(excess_, excess);
}

Estimate StratifiedSum::estimate() const {
  if (freedom_ == 0) return {sum_};
  return {sum_, std::hypot(student_quantile(freedom_, 0.975) * std::sqrt(variance_), excess_)};
}

}  // namespace netfray
