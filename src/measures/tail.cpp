#include "measures/tail.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/portable_math.hpp"

namespace netfray {
namespace {

constexpr double kFewestInTail = 10;
constexpr std::size_t kFewestTailDegrees = 3;

// Over all k from some k on, of (k / unit)^-gamma, and of that times ln(k / unit).
struct PowerSums {
  double plain = 0;
  double logarithms = 0;
};

// Term by term while they fall fast, and then by Euler and Maclaurin.
PowerSums power_sums(double gamma, double k, double unit) {
  constexpr double kNegligible = 1e-17;
  PowerSums sums;
  for (;; ++k) {
    const double logarithm = portable::log(k / unit);
    const double term = portable::exp(-gamma * logarithm);
    if (k >= 4 * gamma + 4) {
      const double cubic = 720 * k * k * k;
      const double rest =
          k / (gamma - 1) + 0.5 + gamma / (12 * k) - gamma * (gamma + 1) * (gamma + 2) / cubic;
      const double slope =
          1 / (12 * k) - k / ((gamma - 1) * (gamma - 1)) - (3 * gamma * (gamma + 2) + 2) / cubic;
      return {sums.plain + term * rest, sums.logarithms + term * (logarithm * rest - slope)};
    }
    sums = {sums.plain + term, sums.logarithms + term * logarithm};
    if (term <= kNegligible * sums.plain) return sums;
  }
}

// The gamma whose law has this mean of ln(k / least). The secants are between logarithms of that
// mean and of gamma - 1, which lie nearly on a line.
double likeliest_exponent(double least, double mean_logarithm) {
  constexpr int kMostSteps = 60;
  const auto excess = [&](double at) {
    const PowerSums sums = power_sums(1 + portable::exp(at), least, least);
    return portable::log(sums.logarithms / sums.plain / mean_logarithm);
  };
  double at = -portable::log(mean_logarithm + portable::log(least / (least - 0.5)));
  double off = excess(at);
  double step = std::clamp(off, -0.5, 0.5);
  for (int taken = 0; taken < kMostSteps && std::abs(step) > 1e-10; ++taken) {
    const double before = std::exchange(off, excess(at += step));
    step = std::clamp(step * off / (before - off), -0.5, 0.5);
  }
  return 1 + portable::exp(at);
}

// Both distributions are steps, so they are compared on each side of every degree that occurs.
// Stops at `bound`.
double distance_from_law(std::span<const DegreeClass> tail, double nodes, double gamma,
                         double bound) {
  const double least = tail.front().degree;
  const double whole = power_sums(gamma, least, least).plain;
  double distance = 0;
  double left = nodes;
  for (const DegreeClass& own : tail) {
    const double from = power_sums(gamma, own.degree, least).plain;
    const double above = from - portable::pow(own.degree / least, -gamma);
    distance = std::max({distance, std::abs(left / nodes - from / whole),
                         std::abs((left - own.nodes) / nodes - above / whole)});
    left -= own.nodes;
    if (distance >= bound) break;
  }
  return distance;
}

}  // namespace

std::optional<double> tail_exponent(std::span<const DegreeClass> degrees) {
  std::optional<double> best;
  double least_distance = portable::kInfinity;
  double nodes = 0;
  double logarithms = 0;
  for (std::size_t size = 1; size <= degrees.size(); ++size) {
    const auto tail = degrees.last(size);
    const double least = tail.front().degree;
    if (least == 0) break;
    nodes += tail.front().nodes;
    logarithms += tail.front().nodes * portable::log(least);
    if (nodes < kFewestInTail || size < kFewestTailDegrees) continue;
    const double gamma = likeliest_exponent(least, logarithms / nodes - portable::log(least));
    const double distance = distance_from_law(tail, nodes, gamma, least_distance);
    if (distance < least_distance) least_distance = distance, best = gamma;
  }
  return best;
}

}  // namespace netfray
