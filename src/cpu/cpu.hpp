#pragma once

// The CPU back end.

#include "compute/betweenness.hpp"
#include "compute/hierarchy.hpp"
#include "compute/hop_gains.hpp"
#include "compute/likelihood.hpp"
#include "compute/routes.hpp"
#include "compute/s1/linear.hpp"
#include "compute/s1/pairs.hpp"
#include "compute/straight_lines.hpp"
#include "compute/trees.hpp"
#include "netfray/counts.hpp"
#include "netfray/journal.hpp"

namespace netfray::cpu {

/// The sizes at which methods for large graphs set in. They change no result.
struct Scale {
  Node cached_nodes = 20'000;       ///< the masks of more nodes than this miss a core's own cache
  Node span_nodes = 1 << 17;        ///< a thread's share of one level; a multiple of 512
  Count memory = scratch_budget();  ///< for the scratch of all threads, if one's fits

  static Count scratch_budget();
};

/// These three take a request whose implied flags are set, and graphs that are on the host.
std::vector<std::vector<StepCounts>> count(const Workers& workers, std::span<const Job> jobs,
                                           const Request& request, const Scale& scale = {});
Count count_memory(unsigned threads, Node nodes, Count edges, const Request& request);
double count_seconds(const Outline& outline, const Request& request);

/// For each place, the ordered pairs through it in fixed point. Nothing if a path count overflows,
/// which it cannot if `unbounded`.
std::optional<std::vector<Wide>> sweep_blocks(const Workers& workers, const Blocks& blocks,
                                              bool unbounded);

// The functions of these names in the headers of compute/.

std::vector<paths::Reach> reach(const Workers& workers, const paths::Parts& parts);
std::vector<std::vector<SourceSums>> reach(const Workers& workers,
                                           std::span<const paths::Digraph> graphs,
                                           const std::function<void(double)>& progress);
std::vector<paths::Reach> reach(const Workers& workers, const paths::SweptReach& asked);
std::optional<std::vector<Wide>> sum_pairs(const Workers& workers, const paths::SweptPairs& asked,
                                           std::span<const paths::SourceRun> batches);
std::vector<paths::TieTriangles> triangles_on_ties(const Workers& workers, const paths::Ties& ties);
std::vector<double> add_trees(const Workers& workers, const paths::TreeCall& call);
std::vector<double> straight_closeness(const Workers& workers, const paths::Sites& sites);
std::vector<double> best_places(const Workers& workers, const circle::Field& field,
                                std::span<const Node> nodes, Stream stream);
std::vector<circle::Expected> expectations(const Workers& workers, const circle::Field& field,
                                           double error);
std::vector<circle::Arrivals> route(const Workers& workers, const circle::RouteCall& call);
paths::HopGains hop_gains(const Workers& workers, const paths::HopTable& table);

/// By place among the centres of these sources: the source's closeness in that neighbourhood.
std::vector<double> closeness_in(const Workers& workers, const paths::FullNeighbourhoods& all,
                                 paths::NodeRange sources);

/// What each node or link of a connected graph takes from the sum of 1/d over ordered pairs of
/// undirected hops, in fixed point. `seconds` is roughly how long that takes one thread.
std::vector<Wide> hop_losses(const Workers& workers, const Graph& graph, bool links, double seconds,
                             const Journal& journal);

/// The edges, as Graph wants them.
std::vector<Edge> s1_edges(const Workers& workers, const s1::PairSetup& setup);
std::vector<Edge> s1_edges(const Workers& workers, const s1::LinearSetup& setup);

}  // namespace netfray::cpu
