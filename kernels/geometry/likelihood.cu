#include "kernels/gpu.hpp"
#include "kernels/runtime.cuh"

namespace netfray::gpu {
namespace {

circle::Field uploaded(const circle::Field& field, Arena& arena) {
  const auto copy = [&](auto host) { return decltype(host)(arena.copy(host), host.size()); };
  const auto curve = [&](circle::Lookup host) {
    return circle::Lookup{arena.copy(std::span(host.values, circle::Lookup::kPoints))};
  };
  return {field.circumference,      copy(field.spots),    copy(field.layered),
          copy(field.layer_starts), copy(field.offsets),  copy(field.neighbours),
          curve(field.chance),      curve(field.absence), curve(field.link)};
}

// A thread owns one node. They come by layer and place, so those of a warp walk much the same
// groups.
__global__ void find_places(circle::Field field, std::span<const Node> nodes, Stream stream,
                            double* places) {
  if (const Count i = thread_index(); i < nodes.size())
    places[i] = circle::Mover(field, nodes[i], stream).best_place();
}

// A thread owns one node.
__global__ void sum_expectations(circle::Field field, double error, circle::Expected* all) {
  if (const Count v = thread_index(); v < field.spots.size())
    all[v] = circle::expect(field, static_cast<Node>(v), error);
}

}  // namespace

std::vector<double> best_places(int device, const circle::Field& field, std::span<const Node> nodes,
                                Stream stream) {
  return on_device(device, [&] {
    Arena arena;
    const Buffer<double> places(nodes.size());
    launch(find_places, {dim3(divide_up(nodes.size(), kBlock))}, uploaded(field, arena),
           std::span<const Node>(arena.copy(nodes), nodes.size()), stream, places.data());
    return places.to_host();
  });
}

std::vector<circle::Expected> expectations(int device, const circle::Field& field, double error) {
  return on_device(device, [&] {
    Arena arena;
    const Buffer<circle::Expected> all(field.spots.size());
    launch(sum_expectations, {dim3(divide_up(all.size(), kBlock))}, uploaded(field, arena), error,
           all.data());
    return all.to_host();
  });
}

}  // namespace netfray::gpu
