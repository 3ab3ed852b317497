#pragma once

// The GPU back end in plain C++. Betweenness has a header of its own, which attacks see too.

#include "compute/hierarchy.hpp"
#include "compute/hop_gains.hpp"
#include "compute/likelihood.hpp"
#include "compute/routes.hpp"
#include "compute/s1/linear.hpp"
#include "compute/s1/pairs.hpp"
#include "compute/straight_lines.hpp"
#include "compute/trees.hpp"
#include "netfray/counts.hpp"

namespace netfray::gpu {

/// Without CUDA nothing in kernels/ is compiled, so calls into it stand under `if constexpr`.
inline constexpr bool kBuilt = NETFRAY_HAS_CUDA;

inline constexpr int kMaxDevices = 64;

GpuSurvey survey();
std::string start(int device);
Count free_memory(int device);
std::shared_ptr<const void> lease(int device);

/// The other netfray processes of this user that hold a lease on the device. It is not started.
unsigned other_users(int device);

/// Copies are timed from the first call on.
double transfer_seconds(int device);

/// Where count() changes method or cuts its work. No result depends on these, and tests lower them
/// to reach with small graphs what only large ones otherwise would.
struct Limits {
  Count chunk_items = Count{1} << 23;          ///< nodes plus edges of the steps taken together
  Count neighbourhood_edges = Count{1} << 26;  ///< of the neighbourhoods taken together
  Count sweep_rows = Count{1} << 25;           ///< nodes times batches searched together
  Count shared_bytes = ~Count{0};              ///< for one block, if the device has as much
  Node hub_degree = 512;                       ///< above it a block shares a row; at most 1,022
  Node landmark_nodes = 8192;  ///< larger components have their sources ordered; same in all shares
  double pulled_arcs = 0.125;  ///< a sweep's level is pulled if the frontier has more of the arcs
  double launch_seconds = 1;   ///< at the rates of pace.cuh
};

/// netfray::count() on a device. The request has its implied flags set.
std::vector<std::vector<StepCounts>> count(int device, const Workers& workers,
                                           std::span<const Job> jobs, const Request& request,
                                           const Limits& limits = {});

/// The least device memory, in bytes, with which count() can do one job of this size.
Count count_memory(Node nodes, Count edges, const Request& request);

// The functions of these names in the headers of compute/. No result depends on
// `launch_seconds`, which tests lower.

/// The parts are all directed or none, with one decay, and all or none have a giant.
std::vector<std::vector<paths::Reach>> reach(int device, const Workers& workers,
                                             std::span<const paths::Parts* const> all,
                                             double launch_seconds = 1);
std::vector<std::vector<SourceSums>> reach(int device, const Workers& workers,
                                           std::span<const paths::Digraph* const> graphs,
                                           double launch_seconds = 1);
std::vector<std::vector<paths::Reach>> reach(int device, const Workers& workers,
                                             std::span<const paths::SweptReach> questions,
                                             double launch_seconds = 1);
struct PairsCall {
  paths::SweptPairs asked;
  std::span<const paths::SourceRun> batches;
};
std::vector<std::optional<std::vector<Wide>>> sum_pairs(int device, const Workers& workers,
                                                        std::span<const PairsCall> calls);
std::vector<std::vector<paths::TieTriangles>> triangles_on_ties(
    int device, const Workers& workers, std::span<const paths::Ties* const> graphs);
/// The calls ask for one kind of sum.
std::vector<std::vector<double>> add_trees(int device, const Workers& workers,
                                           std::span<const paths::TreeCall> calls,
                                           double launch_seconds = 1);
std::vector<double> straight_closeness(int device, const Workers& workers,
                                       const paths::Sites& sites);
paths::HopGains hop_gains(int device, const Workers& workers, const paths::HopTable& table);
std::vector<double> best_places(int device, const circle::Field& field, std::span<const Node> nodes,
                                Stream stream);
std::vector<circle::Expected> expectations(int device, const circle::Field& field, double error);
std::vector<std::vector<circle::Arrivals>> route(int device, const Workers& workers,
                                                 std::span<const circle::RouteCall> calls);

/// Nodes plus arcs. One thread would take more than a second over a search of a larger graph.
inline constexpr Count kLargestTreeGraph = 300'000;

/// For paths::neighbourhood_closeness(), with fewer than 2^32 undirected arcs. It searches within
/// the graph's own rows, which pays if they are dense: cutting out would copy N^3 arcs.
std::vector<paths::Reach> reach_in_neighbourhoods(int device, const Workers& workers,
                                                  const paths::Arcs& rows,
                                                  const std::vector<double>& masses,
                                                  paths::Decay decay);

template <class Setup>
struct S1Draw {
  const Setup* setup;
  Count expected_edges;  ///< sizes a buffer, and has no effect on the result
};

/// Draws graphs of one dimension together, and leaves them on the device. No more than `most_keys`
/// edges are sorted at a time, and fewer if memory is short.
std::vector<GraphHandle> s1_graphs(int device, const Workers& workers,
                                   std::span<const S1Draw<s1::PairSetup>> draws,
                                   Count most_keys = kMaxEdges);
std::vector<GraphHandle> s1_graphs(int device, const Workers& workers,
                                   std::span<const S1Draw<s1::LinearSetup>> draws,
                                   Count most_keys = kMaxEdges);

// Questions about graphs that lie on a device. Each call takes a batch of them.

/// The device that holds the graph.
int device_of(const GraphHandle& graph);

/// Gives each graph its copy on the host, unless it has one.
void download(int device, const Workers& workers, std::span<const GraphHandle> graphs);

std::vector<std::vector<Node>> degrees(int device, std::span<const GraphHandle> graphs);

struct NodeRemovals {
  GraphHandle graph;
  std::span<const Count> order;
};

/// Spanning forests whose edges outlast all others between the same components. The graphs have
/// fewer than 2^32 edges each. A node without an edge of its own stands as a loop.
std::vector<std::vector<Edge>> lasting_forests(int device, std::span<const NodeRemovals> removals);

/// A graph on a circle, and the ascending lengths at which bands start, the first at 0.
struct LengthBands {
  GraphHandle graph;
  std::span<const Count> angles;
  std::span<const double> starts;
};

/// The links in each band.
std::vector<std::vector<Count>> links_by_length(int device, std::span<const LengthBands> graphs);

}  // namespace netfray::gpu
