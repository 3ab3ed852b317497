#include "cpu/cpu.hpp"

namespace netfray::cpu {

std::vector<paths::TieTriangles> triangles_on_ties(const Workers& workers,
                                                   const paths::Ties& ties) {
  std::vector<paths::TieTriangles> found(ties.targets.size());
  workers.for_ranges(ties.nodes(), 64, [&](Node begin, Node end) {
    for (Node u = begin; u < end; ++u) {
      for (Count place = ties.offsets[u]; place < ties.offsets[u + 1]; ++place) {
        found[place] = paths::triangles_on(ties.offsets.data(), ties.targets.data(),
                                           ties.strengths.data(), u, place);
      }
    }
  });
  return found;
}

}  // namespace netfray::cpu
