#pragma once

// The CPU's Team for compute/hierarchy_sweeps.hpp.

#include <cstring>

#include "compute/hierarchy_sweeps.hpp"
#include "cpu/weighted_lanes.hpp"

namespace netfray::cpu {

/// A double for each source, in vector registers of `Width`.
template <unsigned Width>
class alignas(64) SweptLanes {
 public:
  using Value = SweptLanes;
  static constexpr Count kStride = 1;

  SweptLanes() = default;
  SweptLanes(double value) {
    each([&](unsigned i) { vectors_[i] = value - Vector{}; });
  }

  double operator[](unsigned lane) const { return vectors_[lane / Width][lane % Width]; }

  /// The lanes are whole numbers below 2^31.
  void store_whole(std::array<Node, paths::kSweptSources>& whole) const {
    each([&](unsigned i) {
      const auto words = __builtin_convertvector(vectors_[i], typename Doubles<Width>::Wholes);
      std::memcpy(&whole[Count{i} * Width], &words, sizeof words);
    });
  }

  /// Of value(lane).
  template <class Of>
  static Value from(const Of& value) {
    Value all = 0;
    for (unsigned lane = 0; lane < paths::kSweptSources; ++lane)
      all.vectors_[lane / Width][lane % Width] = value(lane);
    return all;
  }
  static Value lanes() {
    return from([](unsigned lane) { return lane; });
  }

  static double sum(const Value& terms) {
    Value sums = terms;
#pragma GCC unroll 4
    for (unsigned half = kCount / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
      for (unsigned i = 0; i < half; ++i) sums.vectors_[i] += sums.vectors_[i + half];
    }
    const Vector& v = sums.vectors_[0];
    if constexpr (Width == 8)
      return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
    if constexpr (Width == 4) return (v[0] + v[2]) + (v[1] + v[3]);
    return v[0] + v[1];
  }

// A function that took or gave a Vector would be compiled for the wrong processor in a debug build.
#define NETFRAY_BY_VECTOR(expression)                         \
  Value result;                                               \
  each([&](unsigned i) { result.vectors_[i] = expression; }); \
  return result

  friend Value operator+(const Value& a, const Value& b) {
    NETFRAY_BY_VECTOR(a.vectors_[i] + b.vectors_[i]);
  }
  friend Value operator*(const Value& a, const Value& b) {
    NETFRAY_BY_VECTOR(a.vectors_[i] * b.vectors_[i]);
  }
  friend Value operator/(const Value& a, const Value& b) {
    NETFRAY_BY_VECTOR(a.vectors_[i] / b.vectors_[i]);
  }
  friend Value lesser(const Value& a, const Value& b) {
    NETFRAY_BY_VECTOR(a.vectors_[i] < b.vectors_[i] ? a.vectors_[i] : b.vectors_[i]);
  }
  friend Value greater(const Value& a, const Value& b) {
    NETFRAY_BY_VECTOR(a.vectors_[i] > b.vectors_[i] ? a.vectors_[i] : b.vectors_[i]);
  }
  friend Value if_equal(const Value& a, const Value& b, const Value& then, const Value& otherwise) {
    NETFRAY_BY_VECTOR(a.vectors_[i] == b.vectors_[i] ? then.vectors_[i] : otherwise.vectors_[i]);
  }
  friend Value if_below(const Value& a, const Value& b, const Value& then, const Value& otherwise) {
    NETFRAY_BY_VECTOR(a.vectors_[i] < b.vectors_[i] ? then.vectors_[i] : otherwise.vectors_[i]);
  }

#undef NETFRAY_BY_VECTOR

  // GCC copies a whole struct 16 bytes at a time, through memory.
  SweptLanes(const Value& other) { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it only copies numbers
  Value& operator=(const Value& other) {
    each([&](unsigned i) { vectors_[i] = other.vectors_[i]; });
    return *this;
  }

 private:
  static constexpr unsigned kCount = paths::kSweptSources / Width;
  using Vector = Doubles<Width>::Vector;

  template <class Body>
  static void each(const Body& body) {
#pragma GCC unroll 16
    for (unsigned i = 0; i < kCount; ++i) body(i);
  }

  Vector vectors_[kCount];
};

}  // namespace netfray::cpu
