#pragma once

// Breadth-first searches from the sources of each component, by one of three kernels.

#include "kernels/counts/layout.cuh"

namespace netfray::gpu {

/// Where a search adds what it finds. Exactly one is set.
struct SearchSums {
  Count* pairs = nullptr;  ///< at a component's slot plus the distance; all nodes must be sources
  SourceSums* sums = nullptr;  ///< at its slot plus the source's rank; no leaves may be folded
};

/// Does the context's share of the work. It reorders the sources of large components where all
/// nodes are sources.
void search(Layout& layout, SearchSums results, const CountContext& context);

/// Some of the sources of a component, by their ranks.
struct SourceRange {
  ComponentRange component;
  Node begin;
  Node end;
};

/// The bytes of shared memory that a block may use.
Count resident_room(const Limits& limits);
/// Whether a block has the room for a batch of this component, and the time however deep it is.
bool can_reside(const ComponentRange& component, Count room, const Limits& limits);
void search_resident(LayoutView graph, std::span<const SourceRange> ranges, SearchSums results,
                     const CountContext& context);

/// The device memory that a sweep needs for each node of each batch, at most.
inline constexpr Count kSweepBytes = 321;
inline constexpr Node kSweepSources = 1024;
void search_sweeping(LayoutView graph, std::span<const SourceRange> ranges, SearchSums results,
                     const CountContext& context);

/// Puts together, in each component, the sources that reach other nodes at about the same time.
void order_by_landmarks(Layout& layout, std::span<const ComponentRange> components,
                        const CountContext& context);

}  // namespace netfray::gpu
