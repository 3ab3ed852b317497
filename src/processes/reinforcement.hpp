#pragma once

#include "netfray/backend.hpp"
#include "netfray/declaration.hpp"
#include "netfray/journal.hpp"
#include "netfray/seed.hpp"
#include "processes/candidates.hpp"

namespace netfray {

struct AddedLink {
  NewLink link{};
  double gain = 0;  ///< in ranked_efficiency()
};

/// The candidate that gains most, exactly; ties go by the seed. Its gain is 0 if none helps.
AddedLink best_new_link(const Backend& backend, const Graph& graph, const Candidates& candidates,
                        const Seed& seed, const Journal& journal);

/// What that takes: on one thread, roughly, and of host memory beside the graph.
struct LinkSearchCost {
  double seconds;
  Work work;
  Count bytes;
};
LinkSearchCost link_search_cost(const Outline& outline, bool all, double candidates);

/// Adds one that the graph lacks.
void add_link(Graph& graph, const NewLink& link);

}  // namespace netfray
