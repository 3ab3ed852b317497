#pragma once

// Where a picture's nodes go. One with no place is NaN.

#include <complex>
#include <cstdint>
#include <vector>

namespace netfray::report {

using Place = std::complex<double>;

std::vector<Place> spring_layout(std::size_t nodes,
                                 const std::vector<std::pair<std::size_t, std::size_t>>& links,
                                 std::uint64_t seed);

/// From longitude and latitude to a plane that is true to scale at the middle latitude, and is cut
/// where there are no nodes. Gives the width of the whole globe there.
double project(std::vector<Place>& places);

}  // namespace netfray::report
