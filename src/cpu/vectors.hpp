#pragma once

// The instruction sets, and all that differs between them. A loop is written once, as a template
// over the set, and with_vectors() compiles it for each.
//
// What a build does not inline is compiled for the baseline processor, which passes wide vectors in
// another way. So a function takes and gives them by reference, or else is always_inline.

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include <bit>
#include <cstdint>

namespace netfray::cpu {

enum class Vectors { portable, neon, avx2, avx512 };

/// The widest that this processor has and NETFRAY_VECTORS allows.
Vectors usable_vectors();

using Word = std::uint64_t;

struct Portable {
  static constexpr unsigned kWidth = 2;  ///< words or doubles in a register
  using Vector = Word __attribute__((vector_size(8 * kWidth), may_alias));

  /// Gives work(set), compiled with all that it calls for this set.
  template <class Work>
  [[gnu::flatten]] static auto run(const Work& work) {
    return work(Portable{});
  }
  /// Adds to each word of `sums` the number of bits in that word of `bits`.
  static void add_counts(Vector& sums, const Vector& bits) {
    sums += Vector{static_cast<Word>(std::popcount(bits[0])),
                   static_cast<Word>(std::popcount(bits[1]))};
  }
  /// Adds the products of the words, which are below 2^32.
  static void add_products(Vector& sums, const Vector& factors, std::uint32_t factor) {
    sums += factors * factor;
  }
  static bool none(const Vector& bits) { return (bits[0] | bits[1]) == 0; }
};

#ifdef __x86_64__

#define NETFRAY_AVX2 gnu::target("avx2,bmi,popcnt")
#define NETFRAY_AVX512 gnu::target("avx2,bmi,popcnt,avx512f,avx512vpopcntdq")

struct Avx2 {
  static constexpr unsigned kWidth = 4;
  using Vector = Word __attribute__((vector_size(8 * kWidth), may_alias));

  template <class Work>
  [[NETFRAY_AVX2, gnu::flatten]] static auto run(const Work& work) {
    return work(Avx2{});
  }
  // Looks up each half of each byte (Muła, Kurz and Lemire 2018).
  [[NETFRAY_AVX2]] static void add_counts(Vector& sums, const Vector& bits) {
    constexpr Word kLow = 0x0302020102010100;
    constexpr Word kHigh = 0x0403030203020201;
    constexpr Word kHalves = 0x0f0f0f0f0f0f0f0f;
    const auto table = __m256i(Vector{kLow, kHigh, kLow, kHigh});
    const __m256i bytes = _mm256_shuffle_epi8(table, __m256i(bits & kHalves)) +
                          _mm256_shuffle_epi8(table, __m256i(bits >> 4 & kHalves));
    sums += Vector(_mm256_sad_epu8(bytes, __m256i{}));
  }
  [[NETFRAY_AVX2]] static void add_products(Vector& sums, const Vector& factors,
                                            std::uint32_t factor) {
    sums += Vector(_mm256_mul_epu32(__m256i(factors), _mm256_set1_epi32(factor)));
  }
  [[NETFRAY_AVX2]] static bool none(const Vector& bits) {
    return _mm256_testz_si256(__m256i(bits), __m256i(bits)) != 0;
  }
};

struct Avx512 {
  static constexpr unsigned kWidth = 8;
  using Vector = Word __attribute__((vector_size(8 * kWidth), may_alias));

  template <class Work>
  [[NETFRAY_AVX512, gnu::flatten]] static auto run(const Work& work) {
    return work(Avx512{});
  }
  [[NETFRAY_AVX512]] static void add_counts(Vector& sums, const Vector& bits) {
    sums += Vector(_mm512_popcnt_epi64(__m512i(bits)));
  }
  [[NETFRAY_AVX512]] static void add_products(Vector& sums, const Vector& factors,
                                              std::uint32_t factor) {
    // The form without a mask draws a false warning from GCC 12.
    sums += Vector(_mm512_maskz_mul_epu32(0xff, __m512i(factors), _mm512_set1_epi32(factor)));
  }
  [[NETFRAY_AVX512]] static bool none(const Vector& bits) {
    return _mm512_test_epi64_mask(__m512i(bits), __m512i(bits)) == 0;
  }
};

#undef NETFRAY_AVX2
#undef NETFRAY_AVX512

#elif defined(__aarch64__)

// Every such processor has it.
struct Neon {
  static constexpr unsigned kWidth = 2;
  using Vector = Portable::Vector;

  template <class Work>
  [[gnu::flatten]] static auto run(const Work& work) {
    return work(Neon{});
  }
  static void add_counts(Vector& sums, const Vector& bits) {
    sums =
        Vector(vpadalq_u32(uint64x2_t(sums), vpaddlq_u16(vpaddlq_u8(vcntq_u8(uint8x16_t(bits))))));
  }
  static void add_products(Vector& sums, const Vector& factors, std::uint32_t factor) {
    sums = Vector(vmlal_n_u32(uint64x2_t(sums), vmovn_u64(uint64x2_t(factors)), factor));
  }
  static bool none(const Vector& bits) { return vmaxvq_u32(uint32x4_t(bits)) == 0; }
};

#endif

/// Gives run(work) of the set that `vectors` names. Work that is handed on to other threads leaves
/// the set behind, and must enter it again with run().
template <class Work>
auto with_vectors([[maybe_unused]] Vectors vectors, const Work& work) {
#ifdef __x86_64__
  if (vectors == Vectors::avx512) return Avx512::run(work);
  if (vectors == Vectors::avx2) return Avx2::run(work);
#elif defined(__aarch64__)
  if (vectors == Vectors::neon) return Neon::run(work);
#endif
  return Portable::run(work);
}

}  // namespace netfray::cpu
