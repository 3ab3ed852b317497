#include "geometry/placement.hpp"

#include <algorithm>

#include "compute/s1/connection.hpp"

namespace netfray::circle {
namespace {

// Layers of an octave do for comparing places. Sums that are reported have four to an octave.
constexpr int kFineLayers = 2;
constexpr double kRoughError = 0.2;

}  // namespace

void Placement::sweep(const Backend& backend, Stream stream) {
  constexpr Count kTurns = 8;
  std::vector<std::vector<Node>> turns(kTurns);
  maker_.field(spots_);
  for (const Node v : maker_.by_layer())
    turns[random_bits(stream, v, ~Count{0}).first % kTurns].push_back(v);
  for (const std::vector<Node>& nodes : turns) {
    const std::vector<double> places = best_places(backend, maker_.field(spots_), nodes, stream);
    for (Count i = 0; i < nodes.size(); ++i) spots_[nodes[i]].at = places[i];
  }
}

// Newton's step for each node alone, shortened because its neighbours take theirs too.
double Placement::match_degrees(const Backend& backend, double error, int most_steps) {
  constexpr double kShareOfStep = 0.6;
  constexpr double kLeastSlope = 0.3;
  for (int step = 0;; ++step) {
    const std::vector<Expected> expected = expectations(
        backend, maker_.field(spots_, error < kRoughError ? kFineLayers : 0), error / 2);
    const auto excess = [&](Node v) { return expected[v].degree - rows_.degree(v); };
    double squares = 0;
    for (Node v = 0; v < rows_.nodes(); ++v) squares += excess(v) * excess(v);
    const double left = std::sqrt(squares / rows_.nodes());
    if (left <= error || step == most_steps) return left;
    for (Node v = 0; v < rows_.nodes(); ++v) {
      const double change = kShareOfStep * excess(v) / (beta_ * expected[v].variance + kLeastSlope);
      spots_[v].shyness *= portable::exp(std::clamp(change, -1 / beta_, 1 / beta_));
    }
  }
}

double Placement::log_likelihood(const Backend& backend) {
  constexpr double kError = 0.01;
  const Field field = maker_.field(spots_, kFineLayers);
  double cost = 0;
  for (const Expected& node : expectations(backend, field, kError)) cost += node.absences;
  for (Node u = 0; u < rows_.nodes(); ++u) {
    for (const Node v : rows_.neighbours(u)) {
      const double x = field.x(spots_[u], spots_[v]);
      cost += field.link(x) - field.absence(x);
    }
  }
  return -cost / 2;
}

HiddenSpace space_of(std::span<const Spot> spots, double beta, double mean_degree) {
  HiddenSpace space{.connection = {.falloff = Falloff::fermi_dirac, .exponent = beta}};
  space.connection.mu = 1 / (mean_degree * s1::linked_volume(space.connection));
  for (const auto [at, shyness] : spots) {
    space.kappa.push_back(1 / (shyness * std::sqrt(space.connection.mu)));
    space.angle.push_back(angle_of(2 * portable::kPi * at / static_cast<double>(spots.size())));
  }
  space.kappa0 = std::ranges::min(space.kappa);
  return space;
}

std::vector<Spot> spots_of(const HiddenSpace& space) {
  std::vector<Spot> spots(space.kappa.size());
  for (Node v = 0; v < spots.size(); ++v) {
    spots[v] = {static_cast<double>(space.angle[v]) * 0x1p-64 * static_cast<double>(spots.size()),
                1 / (space.kappa[v] * std::sqrt(space.connection.mu))};
  }
  return spots;
}

}  // namespace netfray::circle
