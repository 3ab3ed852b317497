#pragma once

#include <algorithm>
#include <array>

namespace netfray::cpu {

/// Sources that are searched from together.
inline constexpr unsigned kLanes = 16;

/// A number for each source.
struct alignas(64) Lanes : std::array<double, kLanes> {};

template <unsigned Width>
struct Doubles {
  using Vector [[gnu::vector_size(Width * sizeof(double))]] = double;
  using Wholes [[gnu::vector_size(Width * sizeof(int))]] = int;
};

/// Lanes in vector registers of `Width` doubles. The caller's target decides the instructions.
template <unsigned Width>
class LaneVectors {
 public:
  explicit LaneVectors(double value) {
    for (Vector& vector : vectors_) vector = Vector{} + value;
  }
  explicit LaneVectors(const Lanes& lanes) {
    for (unsigned i = 0; i < kCount; ++i) vectors_[i] = reinterpret_cast<const Vector*>(&lanes)[i];
  }
  void store(Lanes& lanes) const {
    for (unsigned i = 0; i < kCount; ++i) reinterpret_cast<Vector*>(&lanes)[i] = vectors_[i];
  }

  LaneVectors operator+(double term) const {
    LaneVectors sum = *this;
    for (Vector& vector : sum.vectors_) vector += term;
    return sum;
  }
  LaneVectors operator-(const LaneVectors& other) const {
    LaneVectors difference = *this;
    for (unsigned i = 0; i < kCount; ++i) difference.vectors_[i] -= other.vectors_[i];
    return difference;
  }

  void lower_to(const LaneVectors& other) {
    for (unsigned i = 0; i < kCount; ++i) lower(vectors_[i], other.vectors_[i]);
  }

  /// The least lane among those that are below their `limits`; `none` if none is.
  double least_below(const LaneVectors& limits, double none) const {
    LaneVectors below(none);
    for (unsigned i = 0; i < kCount; ++i) {
      below.vectors_[i] = vectors_[i] < limits.vectors_[i] ? vectors_[i] : below.vectors_[i];
    }
    return below.least();
  }

  double least() const {
    Vector folded = vectors_[0];
    for (unsigned i = 1; i < kCount; ++i) lower(folded, vectors_[i]);
    if constexpr (Width == 8) {
      lower(folded, Vector{folded[4], folded[5], folded[6], folded[7], folded[0], folded[1],
                           folded[2], folded[3]});
      lower(folded, Vector{folded[2], folded[3], folded[0], folded[1], folded[6], folded[7],
                           folded[4], folded[5]});
    } else if constexpr (Width == 4) {
      lower(folded, Vector{folded[2], folded[3], folded[0], folded[1]});
    }
    return std::min(folded[0], folded[1]);
  }

 private:
  static constexpr unsigned kCount = kLanes / Width;
  using Vector = Doubles<Width>::Vector;

  static void lower(Vector& a, const Vector& b) { a = a < b ? a : b; }

  Vector vectors_[kCount];
};

}  // namespace netfray::cpu
