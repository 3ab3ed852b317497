#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <vector>

namespace netfray {

/// How the probability of a link falls with x = distance / (mu kappa kappa')^(1/D).
enum class Falloff {
  power,       ///< (1 + x)^-alpha
  fermi_dirac  ///< 1 / (1 + x^beta)
};

struct Connection {
  int dimension = 1;  ///< D: 1 is a circle; 2 and 3 are spheres
  Falloff falloff = Falloff::power;
  double exponent = 0;  ///< alpha or beta, above D
  double mu = 0;
};

/// A unit vector of D + 1 components, and zeros after them.
using Direction = std::array<double, 4>;

/// Where the nodes of an S1 network lie. The circle or sphere has one node to a unit of its size.
struct HiddenSpace {
  double kappa0 = 0;  ///< the least possible hidden degree
  std::vector<double> kappa{};
  std::vector<std::uint64_t> angle{};  ///< in 2^-64 turns; empty unless the space is a circle
  std::vector<Direction> direction{};  ///< empty if it is
  Connection connection{};
};

inline constexpr double kRadiansPerUnit = std::numbers::pi * 0x1p-63;

inline double radians(std::uint64_t angle) { return static_cast<double>(angle) * kRadiansPerUnit; }

/// Takes up to some turns either way.
inline std::uint64_t angle_of(double theta) {
  return static_cast<std::uint64_t>(static_cast<__int128_t>(theta / kRadiansPerUnit));
}

/// Throws InputError for sizes or values that the model rules out.
void check_space(const HiddenSpace& space);

}  // namespace netfray
