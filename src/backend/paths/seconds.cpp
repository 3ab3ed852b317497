// How long weighted work takes. docs/performance.md says how near this comes.

#include <algorithm>
#include <cmath>

#include "netfray/weighted.hpp"

namespace netfray {
namespace {

// Chains cost next to nothing, and of a long row only the short arcs are read.
double seconds_per_pair(double degree) {
  return 3e-9 * std::clamp(degree - 1.6, 0.3, 7.0) + 2.5e-11 * degree;
}

double global_seconds(const Outline& outline, double degree, Node sample) {
  const double n = outline.nodes;
  const bool exact = sample == 0 || sample >= n;
  // Scattered sources share less of their searches.
  if (!outline.thin())
    return (exact ? n : std::min(n, 4.0 * sample)) * n * seconds_per_pair(degree);
  const double meshing = outline.meshing();
  if (exact)
    return (0.4e-9 + 2e-9 * meshing * std::min(meshing, 1.0)) * (outline.directed ? 2 : 1) * n * n;
  return (12e-9 + 150e-9 * meshing) * std::max(std::sqrt(n / 2e4), 1.0) * n * sample;
}

}  // namespace

double weighted_cpu_seconds(const Outline& outline, const WeightedRequest& request) {
  const double n = std::max<Node>(outline.nodes, 1);
  const double degree = 2 * static_cast<double>(outline.edges) / n;
  const double setup = 6e-8 * n * (1 + degree);
  const double local = n * degree * degree * (3e-9 + seconds_per_pair(degree * degree / n));
  return setup + (request.global ? global_seconds(outline, degree, request.sources) : 0) +
         (request.local ? local : 0) + (request.clustering ? 2e-9 * n * degree * degree : 0);
}

}  // namespace netfray
