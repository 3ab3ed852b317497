#include <mutex>

#include "compute/s1/connection.hpp"
#include "models/s1/hidden_nodes.hpp"

namespace netfray::s1 {
namespace {

constexpr double kStep = 1.0 / 32;

// Each node is shared between two grid points so as to keep its kappa as the mean. The shares are
// whole numbers, so their sums do not depend on the threads.
std::vector<double> kappa_histogram(std::span<const double> kappa, double kappa0,
                                    const Workers& workers) {
  constexpr Count kWhole = Count{1} << 20;
  std::vector<double> total;
  std::mutex mutex;
  workers.for_ranges(kappa.size(), 1 << 16, [&](Count begin, Count end) {
    std::vector<Count> shares;
    for (Count i = begin; i < end; ++i) {
      const double place = portable::log(kappa[i] / kappa0) / kStep;
      const auto below = static_cast<std::int64_t>(place);
      const double past = place - static_cast<double>(below);
      const auto share = static_cast<std::int64_t>(past * (1 - (1 - past) * kStep / 2) * kWhole);
      if (below + 2 > std::ssize(shares)) shares.resize(below + 2);
      shares[below] += kWhole - share;
      shares[below + 1] += share;
    }
    const std::scoped_lock lock(mutex);
    total.resize(std::max(total.size(), shares.size()));
    for (Count b = 0; b < shares.size(); ++b) total[b] += static_cast<double>(shares[b]) / kWhole;
  });
  return total;
}

std::vector<double> law_histogram(const KappaLaw& law, Count nodes) {
  const double span = std::min(law.span, 40 / (law.gamma - 1));
  const auto above = [&](double step) {
    return portable::expm1((1 - law.gamma) * std::clamp(step * kStep, 0.0, span));
  };
  std::vector<double> histogram(static_cast<Count>(span / kStep) + 2);
  for (Count b = 0; b < histogram.size(); ++b)
    histogram[b] = nodes * (above(b + 0.5) - above(b - 0.5)) / above(portable::kInfinity);
  return histogram;
}

// The fraction of pairs by -D ln(distance / farthest), until far less than a pair a node is left.
std::vector<double> distance_histogram(int dimension, Count size) {
  std::vector<double> fraction(static_cast<Count>((portable::log(size) + 20) / kStep));
  fraction[0] = 1;
  for (Count m = 1; m < fraction.size(); ++m) {
    const double t = portable::exp(-kStep * m / dimension);
    const double sine = portable::sin_pi(t);
    const double density =
        dimension == 1 ? 1 : (dimension == 2 ? sine * portable::kPi / 2 : 2 * sine * sine);
    fraction[m] = density * t * kStep / dimension;
    fraction[0] -= fraction[m];
  }
  return fraction;
}

std::vector<double> convolve(std::span<const double> a, std::span<const double> b) {
  std::vector<double> result(a.size() + b.size());
  for (Count i = 0; i < a.size(); ++i) {
    for (Count j = 0; j < b.size(); ++j) result[i + j] += a[i] * b[j];
  }
  return result;
}

}  // namespace

Expectation::Expectation(const HiddenSpace& space, const Workers& workers)
    : Expectation(kappa_histogram(space.kappa, space.kappa0, workers), space.kappa0,
                  space.connection.dimension, space.kappa.size()) {}

Expectation::Expectation(const KappaLaw& law, int dimension, Count nodes)
    : Expectation(law_histogram(law, nodes), law.kappa0, dimension, nodes) {}

Expectation::Expectation(std::span<const double> histogram, double kappa0, int dimension,
                         Count nodes)
    : log_kappa0_(portable::log(kappa0)),
      farthest_(portable::kPi * radius(dimension, nodes)),
      by_product_(convolve(histogram, histogram)) {
  for (Count b = 0; b < histogram.size(); ++b) by_product_[2 * b] -= histogram[b];  // with itself
  for (double& pairs : by_product_) pairs /= 2;
  by_ratio_ = convolve(by_product_, distance_histogram(dimension, nodes));
}

double Expectation::sum(std::span<const double> pairs, Connection connection,
                        double distance) const {
  const int dimension = connection.dimension;
  // A step sharper than the grid is replaced by a softer one that links the same volume.
  const double sharpest = 1.5 * dimension / kStep;
  if (connection.falloff == Falloff::fermi_dirac && connection.exponent > sharpest) {
    connection.mu *= linked_volume(connection);
    connection.exponent = sharpest;
    connection.mu /= linked_volume(connection);
  }
  double x =
      distance * portable::exp(-(portable::log(connection.mu) + 2 * log_kappa0_) / dimension);
  const double step = portable::exp(-kStep / dimension);
  double links = 0;
  for (const double count : pairs) {
    links += count * probability(connection, x);
    x *= step;
  }
  return std::max(links, 0.0);
}

double Expectation::calibrated_mu(Connection connection, double wanted) const {
  double log_mu = 0;
  for (int halving = 0; halving < 30; ++halving) {
    connection.mu = portable::exp(log_mu);
    const double stride = 128.0 / (1 << halving);
    log_mu += links(connection) < wanted ? stride : -stride;
  }
  return portable::exp(log_mu);
}

}  // namespace netfray::s1
