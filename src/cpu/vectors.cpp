#include "cpu/vectors.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "netfray/counts.hpp"
#include "netfray/error.hpp"

namespace netfray {
namespace {

constexpr std::array<std::string_view, 4> kNames{"portable", "neon", "avx2", "avx512"};

cpu::Vectors processor_vectors() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("popcnt"))
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vpopcntdq")
               ? cpu::Vectors::avx512
               : cpu::Vectors::avx2;
  return cpu::Vectors::portable;
#elif defined(__aarch64__)
  return cpu::Vectors::neon;
#else
  return cpu::Vectors::portable;
#endif
}

}  // namespace

cpu::Vectors cpu::usable_vectors() {
  const char* limit = std::getenv("NETFRAY_VECTORS");
  if (limit == nullptr || *limit == '\0') return processor_vectors();
  const auto* name = std::ranges::find(kNames, limit);
  if (name == kNames.end()) {
    throw InputError("the environment variable NETFRAY_VECTORS is \"" + std::string(limit) +
                     "\"; it may be portable, neon, avx2 or avx512");
  }
  const Vectors own = processor_vectors();
  const Vectors allowed = std::min(own, static_cast<Vectors>(name - kNames.begin()));
  return allowed == Vectors::neon && own != Vectors::neon ? Vectors::portable : allowed;
}

std::string cpu_vector_name() {
  return std::string(kNames[static_cast<std::size_t>(cpu::usable_vectors())]);
}

}  // namespace netfray
