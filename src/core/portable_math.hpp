#pragma once

// Elementary functions with the same bits on every processor and on the GPU. Those of the C and
// CUDA libraries differ in the last place; these use only + - * /, which IEEE 754 pins down as it
// does sqrt. Errors are a few units in the last place.

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/host_device.hpp"

namespace netfray::portable {

inline constexpr double kPi = 0x1.921fb54442d18p1;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

namespace detail {

// ln 2 in two parts. The first has 32 bits, so its product with an exponent is exact.
inline constexpr double kLn2High = 0x1.62e42feep-1;
inline constexpr double kLn2Low = 0x1.a39ef35793c76p-33;

// ln((1 + s) / (1 - s)) for |s| < 0.172, by its series. Terms are paired to shorten the chain.
NETFRAY_HOST_DEVICE inline double log_ratio(double s) {
  const double z = s * s;
  const double z2 = z * z;
  const double z4 = z2 * z2;
  const double low = (2.0 / 3 + 2.0 / 5 * z) + z2 * (2.0 / 7 + 2.0 / 9 * z);
  const double high = (2.0 / 11 + 2.0 / 13 * z) + z2 * (2.0 / 15 + 2.0 / 17 * z);
  return 2 * s + s * z * (low + z4 * (high + z4 * (2.0 / 19)));
}

// e^r - 1 for |r| < 0.347, by its series.
NETFRAY_HOST_DEVICE inline double small_expm1(double r) {
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1.0 / 2 + 1.0 / 6 * r) + r2 * (1.0 / 24 + 1.0 / 120 * r);
  const double middle = (1.0 / 720 + 1.0 / 5040 * r) + r2 * (1.0 / 40320 + 1.0 / 362880 * r);
  const double high =
      (1.0 / 3628800 + 1.0 / 39916800 * r) + r2 * (1.0 / 479001600 + 1.0 / 6227020800 * r);
  return r + r2 * (low + r4 * (middle + r4 * high));
}

NETFRAY_HOST_DEVICE inline double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

}  // namespace detail

/// For x >= 0.
NETFRAY_HOST_DEVICE inline double log(double x) {
  int exponent = 0;
  if (x == kInfinity) return x;
  if (x < 0x1p-1022) {
    if (x == 0) return -kInfinity;
    x *= 0x1p54;
    exponent = -54;
  }
  // Splits x into a power of two and a factor between sqrt(1/2) and sqrt(2).
  const auto bits = std::bit_cast<std::int64_t>(x);
  const std::int64_t shift = (bits - 0x3fe6a09e667f3bcd) >> 52;
  const auto factor = std::bit_cast<double>(bits - (shift << 52));
  const double k = exponent + static_cast<int>(shift);
  return k * detail::kLn2High +
         (detail::log_ratio((factor - 1) / (factor + 1)) + k * detail::kLn2Low);
}

/// ln(1 + x), for x >= -1.
NETFRAY_HOST_DEVICE inline double log1p(double x) {
  return x > -0.29 && x < 0.41 ? detail::log_ratio(x / (2 + x)) : log(1 + x);
}

NETFRAY_HOST_DEVICE inline double exp(double x) {
  if (!(x > -746)) return 0;
  if (x > 710) return kInfinity;
  const double k = (x * 0x1.71547652b82fep0 + 0x1.8p52) - 0x1.8p52;  // the nearest whole x / ln 2
  const double rest = (x - k * detail::kLn2High) - k * detail::kLn2Low;
  const int half = static_cast<int>(k) / 2;  // 2^k itself may be out of range
  return (1 + detail::small_expm1(rest)) * detail::power_of_two(half) *
         detail::power_of_two(static_cast<int>(k) - half);
}

/// e^x - 1.
NETFRAY_HOST_DEVICE inline double expm1(double x) {
  return x > -0.34 && x < 0.34 ? detail::small_expm1(x) : exp(x) - 1;
}

/// For x >= 0. The error grows with |y ln x|.
NETFRAY_HOST_DEVICE inline double pow(double x, double y) { return y == 0 ? 1 : exp(y * log(x)); }

/// For finite x > 0.
NETFRAY_HOST_DEVICE inline double cbrt(double x) {
  const double root = exp(log(x) / 3);
  return root - (root - x / (root * root)) / 3;
}

/// sin(pi x), for |x| <= 1.
NETFRAY_HOST_DEVICE inline double sin_pi(double x) {
  const double angle = kPi * (x > 0.5 ? 1 - x : (x < -0.5 ? -1 - x : x));
  double sum = 1;
  for (int n = 22; n > 0; n -= 2) sum = 1 - sum * (angle * angle / (n * (n + 1)));
  return angle * sum;
}

/// cos(pi x), for |x| <= 1.
NETFRAY_HOST_DEVICE inline double cos_pi(double x) { return sin_pi(0.5 - (x < 0 ? -x : x)); }

/// The angle of (x, y), for x, y >= 0 and a length near 1.
NETFRAY_HOST_DEVICE inline double atan2(double y, double x) {
  for (int halving = 0; halving < 4; ++halving) x += std::sqrt(x * x + y * y);
  const double t = y / x;
  double sum = 0;
  for (int n = 15; n > 0; n -= 2) sum = 1.0 / n - sum * (t * t);
  return 16 * t * sum;
}

}  // namespace netfray::portable
