#include <boost/math/quadrature/exp_sinh.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include "backend/s1_links.hpp"
#include "compute/s1/connection.hpp"
#include "models/s1/hidden_nodes.hpp"
#include "netfray/error.hpp"
#include "netfray/s1.hpp"

namespace netfray {

double s1_degree_probability(double gamma, double mean_degree, Count k) {
  const double kappa0 = mean_degree * (gamma - 2) / (gamma - 1);
  const double a = static_cast<double>(k) + 1 - gamma;
  const double log_factor = std::log(gamma - 1) - boost::math::lgamma(k + 1.0);
  if (a >= 1) {
    return std::exp(log_factor + (gamma - 1) * std::log(kappa0) + boost::math::lgamma(a)) *
           boost::math::gamma_q(a, kappa0);
  }
  // Boost's incomplete gamma function takes no negative a, so integrate over ln(kappa / kappa0).
  const double integral = boost::math::quadrature::exp_sinh<double>().integrate(
      [&](double s) { return std::exp(a * s - kappa0 * std::expm1(s)); });
  return std::exp(log_factor + static_cast<double>(k) * std::log(kappa0) - kappa0) * integral;
}

double s1_internal_degree(double gamma, double mean_degree, double kappa_over_kappa0) {
  return mean_degree * portable::pow(std::max(kappa_over_kappa0, 1.0), 3 - gamma);
}

std::vector<LinkLengthBin> link_lengths(const HeldNetwork& network, const Backend& backend) {
  if (!network.hidden() || network.hidden()->angle.empty())
    throw InputError("link lengths need a network of the model s1 in dimension 1");
  const HiddenSpace& space = *network.hidden();
  check_space(space);
  const double half = static_cast<double>(space.angle.size()) / 2;

  const s1::Expectation expectation(space, backend.workers);
  const auto density = [&](double at) { return expectation.links_at(space.connection, at) / half; };
  std::vector<LinkLengthBin> bins;
  while (bins.empty() || bins.back().to < half) {
    const double from = bins.empty() ? 0 : bins.back().to;
    const int step = static_cast<int>(bins.size());
    const double to = std::min(half, std::ldexp(step % 2 == 0 ? 1 : std::sqrt(2.0), step / 2 - 6));
    bins.push_back(
        {from, to, 0, boost::math::quadrature::gauss<double, 15>::integrate(density, from, to)});
  }

  std::vector<double> starts(bins.size());
  std::ranges::transform(bins, starts.begin(), &LinkLengthBin::from);
  const std::vector<Count> links = links_by_length(backend, network.graph(), space.angle, starts);
  for (Count b = 0; b < bins.size(); ++b) bins[b].links = links[b];
  return bins;
}

}  // namespace netfray
