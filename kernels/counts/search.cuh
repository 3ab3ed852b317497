#pragma once

// Breadth-first searches from the sources of each piece, by one of three kernels.

#include "kernels/counts/layout.cuh"

namespace netfray::gpu {

/// Where a search adds what it finds. Exactly one is set.
struct Results {
  Count* pairs = nullptr;      ///< at a piece's slot plus the distance; all nodes must be sources
  SourceSums* sums = nullptr;  ///< at its slot plus the source's rank; no leaves may be folded
};

/// Does the context's share of the work. It reorders the sources of large pieces where all nodes
/// are sources.
void search(Layout& layout, Results results, const Context& context);

/// Some of the sources of a piece, by their ranks.
struct SourceRange {
  Piece piece;
  Node begin;
  Node end;
};

/// The bytes of shared memory that a block may use.
Count resident_room(const Limits& limits);
/// Whether a block has the room for a batch of this piece, and the time however deep it is.
bool can_reside(const Piece& piece, Count room, const Limits& limits);
void search_resident(Rows rows, std::span<const SourceRange> ranges, Results results,
                     const Context& context);

/// The device memory that a sweep needs for each node of each batch, at most.
inline constexpr Count kSweepBytes = 321;
inline constexpr Node kSweepSources = 1024;
void search_sweeping(Rows rows, std::span<const SourceRange> ranges, Results results,
                     const Context& context);

/// Puts together, in each piece, the sources that reach other nodes at about the same time.
void order_by_landmarks(Layout& layout, std::span<const Piece> pieces, const Context& context);

}  // namespace netfray::gpu
