#include "compute/s1/linear.hpp"

#include <mutex>
#include <utility>

namespace netfray::s1 {
namespace {

// Enough tasks for each node of the first layer that one has at most about a hundred links.
Node pieces_for(std::span<const Layer> layers, const Connection& connection, double nodes) {
  // A finite circle cuts off a slowly falling tail.
  const double volume = std::min(linked_volume(connection), 2 * portable::log(nodes));
  double links = 0;
  for (const Layer& layer : layers) {
    const double width = volume * connection.mu / (layers[0].lightness * layer.lightness);
    links += layer.size * std::min(1.0, width / nodes);
  }
  return static_cast<Node>(links / 128) + 1;
}

}  // namespace

LinearSetup::LinearSetup(const HiddenSpace& hidden, Stream stream, const Workers& workers)
    : space(hidden),
      bounds(tabulate(space.connection)),
      first_site((space.kappa.size() + kGrain - 1) / kGrain) {
  std::array<double, kOctaves> heaviest{};
  std::mutex mutex;
  workers.for_ranges(space.kappa.size(), kGrain, [&](Count begin, Count end) {
    std::array<double, kOctaves> seen{};
    for (Count v = begin; v < end; ++v) {
      const int rank = layer_rank(space.kappa[v], space.kappa0);
      ++first_site[begin / kGrain][rank];
      seen[rank] = std::max(seen[rank], space.kappa[v]);
    }
    const std::scoped_lock lock(mutex);
    for (int rank = 0; rank < kOctaves; ++rank)
      heaviest[rank] = std::max(heaviest[rank], seen[rank]);
  });

  Node placed = 0;
  for (int rank = 0; rank < kOctaves; ++rank) {
    if (heaviest[rank] == 0) continue;
    const Node first = placed;
    for (auto& run : first_site) placed += std::exchange(run[rank], placed);
    layers.push_back({first, placed - first, 0, 0, 1 / heaviest[rank]});
  }
  for (Count l = 0; l < layers.size(); ++l) {
    layers[l].pieces = pieces_for(std::span(layers).subspan(l), space.connection, placed);
    layers[l].first_task = tasks;
    tasks += Count{layers[l].size} * layers[l].pieces;
  }
  rule = {.odds = {space.connection, bounds.data()},
          .stream = stream,
          .scale = placed * 0x1p-64 / space.connection.mu,
          .layers = layers.data(),
          .layer_count = static_cast<int>(layers.size())};
}

}  // namespace netfray::s1
