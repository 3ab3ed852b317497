#pragma once

#include <cstdint>

namespace netfray {

/// Every use of randomness, so that no two share a stream. The numbers are part of what a seed
/// means: never change one.
enum class Purpose : std::uint32_t {
  model_links = 1,
  hidden_degrees = 2,
  hidden_positions = 3,
  s1_pairs = 4,
  s1_linear = 5,
  randomization = 6,
  removal_order = 7,
  tie_breaks = 8,
  distance_sources = 9,
  betweenness_sources = 10,
  layout = 11,
  repair_order = 12,
  null_models = 13,
  subjects = 14,
  embedding = 15,
  held_out = 16,
};

/// The key of a counter-based generator: a draw depends on this and on its item, never on
/// scheduling.
struct Stream {
  std::uint64_t key = 0;
};

/// All the randomness of one realization of one network.
struct Seed {
  std::uint64_t seed = 1;
  std::uint64_t network = 0;  ///< a hash of the model's parameters, or of a file's graph
  std::uint32_t realization = 0;

  Stream stream(Purpose purpose) const;
};

}  // namespace netfray
