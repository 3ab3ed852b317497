#pragma once

// Fits the circle model to a network. docs/geometry.md has the method.

#include <optional>

#include "netfray/backend.hpp"
#include "netfray/declaration.hpp"
#include "netfray/journal.hpp"
#include "netfray/network.hpp"
#include "netfray/seed.hpp"

namespace netfray::circle {

/// The largest component, with a note if that is not all.
Network largest_part(Network network, const Workers& workers);

/// Throws InputError if a connected graph of this size has no geometry to find.
void require_embeddable(Node nodes, Count links);

/// Gives a connected network a hidden space, and the facts log_likelihood and degree_rms_error.
/// Without `beta`, that is fitted too. Throws InputError if no such space suits the network.
void embed(Network& network, std::optional<double> beta, const Seed& seed, const Backend& backend,
           const Journal& journal = {});

/// Roughly, on one thread.
double embedding_seconds(Node nodes, Count edges);
Count embedding_bytes(Node nodes, Count edges);

}  // namespace netfray::circle
