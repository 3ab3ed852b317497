#include "cpu/cpu.hpp"

namespace netfray::cpu {
namespace {

constexpr std::size_t kNodesInTask = 32;

}  // namespace

std::vector<double> best_places(const Workers& workers, const circle::Field& field,
                                std::span<const Node> nodes, Stream stream) {
  std::vector<double> places(nodes.size());
  workers.for_ranges(nodes.size(), kNodesInTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      places[i] = circle::Mover(field, nodes[i], stream).best_place();
  });
  return places;
}

std::vector<circle::Expected> expectations(const Workers& workers, const circle::Field& field,
                                           double error) {
  std::vector<circle::Expected> all(field.spots.size());
  workers.for_ranges(all.size(), 4 * kNodesInTask, [&](std::size_t begin, std::size_t end) {
    for (Node v = begin; v < end; ++v) all[v] = circle::expect(field, v, error);
  });
  return all;
}

}  // namespace netfray::cpu
