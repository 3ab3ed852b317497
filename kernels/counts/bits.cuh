#pragma once

// A node's row has one bit for each source of a batch, set once that source has reached it.

#include "kernels/warp.cuh"
#include "netfray/counts.hpp"

namespace netfray::gpu {

/// 128 bits of a row: what one thread loads at once.
using Bits = uint4;
inline constexpr unsigned kBits = 128;

__device__ inline Bits operator|(Bits a, Bits b) {
  return {a.x | b.x, a.y | b.y, a.z | b.z, a.w | b.w};
}
__device__ inline Bits operator&(Bits a, Bits b) {
  return {a.x & b.x, a.y & b.y, a.z & b.z, a.w & b.w};
}
__device__ inline Bits operator~(Bits a) { return {~a.x, ~a.y, ~a.z, ~a.w}; }
__device__ inline bool any_set(Bits a) { return (a.x | a.y | a.z | a.w) != 0; }
__device__ inline bool all_set(Bits a) { return (a.x & a.y & a.z & a.w) == ~0U; }
__device__ inline unsigned count_set(Bits a) {
  return __popc(a.x) + __popc(a.y) + __popc(a.z) + __popc(a.w);
}

/// The bits from `first` on, which may lie outside the 128. Rows start with the bits that stand for
/// no source set, so that a row which every source has reached is all ones.
__device__ inline Bits bits_from(int first) {
  const auto word = [](int bit) { return __funnelshift_lc(0, ~0U, max(bit, 0)); };
  return {word(first), word(first - 32), word(first - 64), word(first - 96)};
}

__device__ inline void set_bit(Bits* row, unsigned bit) {
  atomicOr(reinterpret_cast<unsigned*>(row) + bit / 32, 1U << bit % 32);
}

/// For a team of 1 to 32 threads or a whole block, with its whole warps. ORs over those of its
/// threads that are a multiple of `kStride` apart.
template <unsigned kTeam, unsigned kStride = 1, class T>
__device__ T team_or(T bits) {
  bits =
      warp_reduce<(kTeam < kWarp ? kTeam : kWarp), kStride>(bits, [](T a, T b) { return a | b; });
  if constexpr (kTeam == kBlock) {
    __shared__ T partial[kWarps][kStride];
    __syncthreads();
    if (lane_index() < kStride) partial[warp_index()][lane_index()] = bits;
    __syncthreads();
    for (const auto& warp : partial) bits = bits | warp[threadIdx.x % kStride];
  }
  return bits;
}

template <class Visit>
__device__ void each_set_bit(Bits a, Visit visit) {
  const auto word = [&](unsigned bits, unsigned first) {
    for (; bits != 0; bits &= bits - 1) visit(first + lowest_bit(bits));
  };
  word(a.x, 0);
  word(a.y, 32);
  word(a.z, 64);
  word(a.w, 96);
}

/// The numbers of leaves folded into the sources of a batch, as one row for each binary digit, so
/// that population counts can add them up. Starts as zeros.
template <unsigned kLanes>
struct SourceLeaves {
  Bits digit[32][kLanes];
  unsigned digits;

  __device__ void record(unsigned source, Node leaves) {
    if (leaves != 0) atomicMax(&digits, 32 - __clz(static_cast<int>(leaves)));
    for (; leaves != 0; leaves &= leaves - 1) set_bit(digit[lowest_bit(leaves)], source);
  }
  __device__ Node sum(Bits sources, unsigned lane) const {
    Node total = 0;
    for (unsigned d = 0; d < digits; ++d) total += count_set(sources & digit[d][lane]) << d;
    return total;
  }
};

/// The pairs that one thread has found: at the present level, and at the next two through leaves.
struct PairCounts {
  Count here = 0;
  Count next = 0;
  Count after = 0;

  /// A leaf of a source is as far from the node as a leaf of the node is from that source, so over
  /// all sources the one kind of pair is counted by doubling the other.
  template <unsigned kLanes>
  __device__ void add(Bits arrived, Node leaves, const SourceLeaves<kLanes>& sources,
                      unsigned lane) {
    const unsigned count = count_set(arrived);
    here += count;
    if (leaves == 0) return;
    next += Count{leaves} * (2 * count);
    after += Count{leaves} * sources.sum(arrived, lane);
  }
  /// For a whole warp.
  __device__ void end_level(Count* pairs) {
    warp_add(pairs, here);
    *this = {next, after, 0};
  }
  __device__ void end_all(Count* pairs) {
    for (int ahead = 0; ahead < 3; ++ahead) end_level(pairs + ahead);
  }
};

__device__ inline void add_level(SourceSums& sums, Node level, Node found) {
  if (found == 0) return;
  sums.closeness += Wide{fixed_inverse(level)} * found;
  sums.distances += Count{level} * found;
  sums.eccentricity = level;
}

}  // namespace netfray::gpu
