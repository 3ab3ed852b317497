#include <cmath>
#include <numeric>

#include "compute/s1/connection.hpp"
#include "core/large_vector.hpp"
#include "core/random.hpp"
#include "models/s1/hidden_nodes.hpp"

namespace netfray::s1 {
namespace {

constexpr Count kGrain = 1 << 16;

// Of a power law from kappa0 to kappa0 e^span, in units of kappa0.
double mean_kappa(double gamma, double span) {
  return (gamma - 1) / (gamma - 2) * portable::expm1((2 - gamma) * span) /
         portable::expm1((1 - gamma) * span);
}

// ln(cut-off / kappa0), with kappa0 such that the mean of kappa is the mean degree.
double kappa_span(const Values& values) {
  const double gamma = values.real("gamma");
  if (values.is("cutoff", "none")) return portable::kInfinity;
  if (values.is("cutoff", "natural")) return portable::log(values.real("nodes")) / (gamma - 1);
  const double wanted = values.real("mean_degree") / values.real("cutoff");
  double span = 64;
  for (int halving = 0; halving < 60; ++halving) {
    const double stride = 32.0 / static_cast<double>(Count{1} << halving);
    span += mean_kappa(gamma, span) * portable::exp(-span) > wanted ? stride : -stride;
  }
  return span;
}

void draw_kappas(HiddenSpace& space, const Values& values, Stream stream, const Workers& workers) {
  const auto [gamma, span, kappa0] = KappaLaw(values);
  const double cut_tail = portable::exp((1 - gamma) * span);
  const double power = 1 / (1 - gamma);
  space.kappa0 = kappa0;
  space.kappa = large_vector<double>(values.count("nodes"), workers);
  workers.for_ranges(space.kappa.size(), kGrain, [&](Count begin, Count end) {
    Draws draws(stream, begin);
    for (Count i = begin; i < end; ++i) {
      const double u = cut_tail + (1 - cut_tail) * draws.unit();
      space.kappa[i] = space.kappa0 * std::max(portable::pow(u, power), 1.0);
    }
  });
}

// Uniform angles in ascending order, with no sort: the gaps between them are independent
// exponentials, scaled to fill one turn.
std::vector<Count> draw_angles(Count nodes, Stream stream, const Workers& workers) {
  const double mean_gap = 0x1p62 / static_cast<double>(nodes + 64);  // the sum stays in range
  const auto gap = [&](Draws& draws) {
    return static_cast<std::int64_t>(-portable::log(draws.unit()) * mean_gap) + 1;
  };
  std::vector<Count> angle = large_vector<Count>(nodes, workers);
  std::vector<Count> start(nodes / kGrain + 2);
  workers.for_ranges(nodes, kGrain, [&](Count begin, Count end) {
    Draws draws(stream, begin);
    Count sum = 0;
    for (Count i = begin; i < end; ++i) angle[i] = sum += gap(draws);
    start[begin / kGrain + 1] = sum;
  });
  std::partial_sum(start.begin(), start.end(), start.begin());
  Draws last(stream, nodes);
  const Count turn = start.back() + gap(last);
  workers.for_ranges(nodes, kGrain, [&](Count begin, Count end) {
    for (Count i = begin; i < end; ++i)
      angle[i] = (static_cast<__uint128_t>(start[begin / kGrain] + angle[i]) << 64) / turn;
  });
  return angle;
}

Direction draw_direction(int dimension, Draws draws) {
  const double u = draws.unit();
  const Direction a = on_circle(draws.bits());
  if (dimension == 2) {
    const double ring = 2 * std::sqrt(u * (1 - u));
    return {ring * a[0], ring * a[1], 2 * u - 1};
  }
  const Direction b = on_circle(draws.bits());
  const double first = std::sqrt(u);
  const double second = std::sqrt(1 - u);
  return {first * a[0], first * a[1], second * b[0], second * b[1]};
}

}  // namespace

KappaLaw::KappaLaw(const Values& values)
    : gamma(values.real("gamma")),
      span(kappa_span(values)),
      kappa0(values.real("mean_degree") / mean_kappa(gamma, span)) {}

HiddenSpace place_nodes(const Values& values, const Seed& seed, const Workers& workers) {
  const Count nodes = values.count("nodes");
  const auto dimension = static_cast<int>(values.count("dimension"));
  const Stream places = seed.stream(Purpose::hidden_positions);
  HiddenSpace space;
  draw_kappas(space, values, seed.stream(Purpose::hidden_degrees), workers);
  if (dimension == 1) {
    space.angle = draw_angles(nodes, places, workers);
    return space;
  }
  space.direction.resize(nodes);
  workers.for_ranges(nodes, kGrain, [&](Count begin, Count end) {
    for (Count i = begin; i < end; ++i)
      space.direction[i] = draw_direction(dimension, Draws(places, i));
  });
  return space;
}

}  // namespace netfray::s1
