#pragma once

#include <cstdlib>
#include <memory>

#include "counts/shapes.hpp"
#include "netfray/journal.hpp"
#include "support/harness.hpp"

namespace netfray::test {

/// Graphs that are large and thin enough to be eliminated, with bridges, ties and several
/// components.
inline std::vector<Graph> thin_graphs(Draws& draws) {
  if (simulated()) return {shuffled(side_by_side({roads(draws, 10), ring(5), path(2)}), draws)};
  return {
      shuffled(roads(draws, 12), draws),
      grid(17, 18),
      ring(301),
      ring(280, 2),
      random_tree(300, draws),
      with_random_edges(random_tree(400, draws), 90, draws),
      shuffled(side_by_side({roads(draws, 11), ring(70), path(2), star(40), {.nodes = 3}}), draws)};
}

/// Calls check() under each limit on the vector instructions.
template <class Check>
void with_each_width(const Check& check) {
  for (const char* width : {"portable", "avx2", "avx512"}) {
    setenv("NETFRAY_VECTORS", width, 1);
    check();
  }
  unsetenv("NETFRAY_VECTORS");
}

}  // namespace netfray::test
