#pragma once

#include <string_view>
#include <vector>

#include "netfray/parameters.hpp"

namespace netfray {

/// A number as the user wrote it, since 0.58 of 26,475 is a half only in decimal arithmetic.
struct Decimal {
  __uint128_t units = 0;  ///< of 10^-24

  static Decimal of(double value);
  double value() const;

  /// Rounds halves up. For a value of at most 1.
  std::uint64_t times(std::uint64_t items) const;

  auto operator<=>(const Decimal&) const = default;
};

/// The numbers in a list whose items are numbers or ranges "from:to:step", ascending and each once.
/// Throws InputError.
std::vector<Decimal> read_steps(const Values& values, std::string_view key, double most,
                                bool whole);

}  // namespace netfray
