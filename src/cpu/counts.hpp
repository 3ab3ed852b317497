#pragma once

#include "netfray/counts.hpp"

namespace netfray::cpu {

/// The sizes at which methods for large graphs set in. They change no result.
struct Scale {
  Node cached_nodes = 20'000;       ///< the masks of more nodes than this miss a core's own cache
  Node span_nodes = 1 << 17;        ///< a thread's share of one level; a multiple of 512
  Count memory = scratch_budget();  ///< for the scratch of all threads, if one's fits

  static Count scratch_budget();
};

/// All take a request whose implied flags are set, and graphs that are on the host.
std::vector<std::vector<StepCounts>> count(const Workers& workers, std::span<const Job> jobs,
                                           const Request& request, const Scale& scale = {});
Count count_memory(unsigned threads, Node nodes, Count edges, const Request& request);
double count_seconds(Node nodes, Count edges, const Request& request);

}  // namespace netfray::cpu
