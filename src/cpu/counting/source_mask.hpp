#pragma once

#include <array>
#include <bit>

#include "cpu/vectors.hpp"

namespace netfray::cpu::counting {

inline constexpr unsigned kWordBits = 64;
inline constexpr unsigned kMaskWords = 8;
inline constexpr unsigned kBatchSources = kMaskWords * kWordBits;

/// A bit for each source of a batch, in one cache line.
struct alignas(64) SourceMask {
  std::array<Word, kMaskWords> words;

  void set(unsigned bit) { words[bit / kWordBits] |= Word{1} << bit % kWordBits; }
  bool has(unsigned bit) const { return (words[bit / kWordBits] >> bit % kWordBits & 1) != 0; }
};

/// Calls visit(first + i) for each bit i that is set, ascending.
template <class Visit>
void for_each_bit(Word word, unsigned first, Visit visit) {
  for (; word != 0; word &= word - 1) visit(first + std::countr_zero(word));
}

/// A mask in registers.
template <class Set>
struct Bits {
  using Vector = Set::Vector;
  static constexpr unsigned kParts = sizeof(SourceMask) / sizeof(Vector);

  Vector parts[kParts]{};

  Bits() = default;
  Bits(const SourceMask& mask) {
    for (unsigned i = 0; i < kParts; ++i) parts[i] = reinterpret_cast<const Vector*>(&mask)[i];
  }
  void store(SourceMask& mask) const {
    for (unsigned i = 0; i < kParts; ++i) reinterpret_cast<Vector*>(&mask)[i] = parts[i];
  }

  Bits& operator|=(const Bits& other) {
    for (unsigned i = 0; i < kParts; ++i) parts[i] |= other.parts[i];
    return *this;
  }
  Bits& operator&=(const Bits& other) {
    for (unsigned i = 0; i < kParts; ++i) parts[i] &= other.parts[i];
    return *this;
  }
  Bits& operator^=(const Bits& other) {
    for (unsigned i = 0; i < kParts; ++i) parts[i] ^= other.parts[i];
    return *this;
  }
  [[gnu::always_inline]] Bits operator|(const Bits& other) const { return Bits(*this) |= other; }
  [[gnu::always_inline]] Bits operator&(const Bits& other) const { return Bits(*this) &= other; }
  [[gnu::always_inline]] Bits operator^(const Bits& other) const { return Bits(*this) ^= other; }

  bool none() const {
    Vector any = parts[0];
    for (unsigned i = 1; i < kParts; ++i) any |= parts[i];
    return Set::none(any);
  }
  /// Adds the number of bits to the words of `sums`, spread over them in any way.
  void count_into(Vector& sums) const {
    for (unsigned i = 0; i < kParts; ++i) Set::add_counts(sums, parts[i]);
  }
};

}  // namespace netfray::cpu::counting
