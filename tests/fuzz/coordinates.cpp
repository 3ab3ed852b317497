#include "io/coordinates.hpp"

#include "netfray/s1.hpp"
#include "reading.hpp"

// Any bytes must give an InputError, or a space that both samplers can link.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace netfray;
  try {
    auto [space, names, header, sha256, given] =
        io::read_coordinates(io::Input("input", {data, data + size}));
    space.connection.exponent = 3.5;
    space.connection.mu = 0.1;
    const bool linear = size % 2 == 1 && space.connection.dimension == 1;
    Graph graph = link_nodes(space, linear ? Sampler::linear : Sampler::pairs, {}, {Workers(1)});
    if (!fuzz::is_sound({.graph = std::move(graph), .names = std::move(names)})) std::abort();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is right
  }
  return 0;
}
