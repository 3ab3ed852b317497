#include "report/layouts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace netfray::report {

// Fruchterman and Reingold's springs, of natural length 1. To stay linear, a node is repelled by a
// few others that stand for all. Gravity holds the components together.
std::vector<Place> spring_layout(std::size_t nodes,
                                 const std::vector<std::pair<std::size_t, std::size_t>>& links,
                                 std::uint64_t seed) {
  constexpr int kRounds = 200;
  constexpr std::size_t kMostRepelling = 48;
  std::mt19937_64 random(seed);
  const double size = std::sqrt(static_cast<double>(nodes));
  const auto coordinate = [&] { return size * (static_cast<double>(random()) * 0x1p-63 - 1); };
  std::vector<Place> places(nodes);
  for (Place& place : places) place = Place{coordinate(), coordinate()};

  const std::size_t repelling = std::min(nodes, kMostRepelling);
  const double weight = static_cast<double>(nodes) / static_cast<double>(repelling);
  std::vector<Place> forces(nodes);
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t v = 0; v < nodes; ++v) {
      forces[v] = -1.5 * places[v];
      for (std::size_t i = 0, u = random() % nodes; i < repelling;
           ++i, u = u + 1 < nodes ? u + 1 : 0) {
        const Place apart = places[v] - places[u];
        const double squared = apart.real() * apart.real() + apart.imag() * apart.imag();
        forces[v] += apart * (weight / (squared + weight - 0.99));
      }
    }
    for (const auto& [u, v] : links) {
      const Place apart = places[u] - places[v];
      forces[u] -= apart * std::abs(apart);
      forces[v] += apart * std::abs(apart);
    }
    const double reach = size * 0.3 * std::pow(0.02, static_cast<double>(round) / kRounds);
    for (std::size_t v = 0; v < nodes; ++v)
      places[v] += forces[v] * (reach / (std::abs(forces[v]) + size));
  }
  Place centre;
  for (const Place place : places) centre += place / static_cast<double>(nodes);
  for (Place& place : places) place -= centre;
  return places;
}

double project(std::vector<Place>& places) {
  constexpr double kWidestOcean = 90;  // a map of the world keeps its usual edges
  const auto east_of = [](double longitude, double edge) {
    return std::fmod(longitude - edge + 720, 360);
  };
  std::vector<double> easts;
  double south = 90;
  double north = -90;
  for (const Place place : places) {
    if (std::isnan(place.real())) continue;
    easts.push_back(east_of(place.real(), -180));
    south = std::min(south, place.imag());
    north = std::max(north, place.imag());
  }
  std::ranges::sort(easts);
  double edge = -180;
  double widest = std::max(kWidestOcean, 360 + easts.front() - easts.back());
  for (std::size_t i = 1; i < easts.size(); ++i) {
    const double gap = easts[i] - easts[i - 1];
    if (gap > widest) widest = gap, edge = easts[i] - gap / 2 - 180;
  }
  const double scale = std::max(std::cos((south + north) * std::numbers::pi / 360), 0.1);
  for (Place& place : places) place.real(scale * east_of(place.real(), edge));
  return 360 * scale;
}

}  // namespace netfray::report
