#pragma once

// The unweighted metrics come from these integers, so every back end gives the same digits.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "netfray/backend.hpp"
#include "netfray/declaration.hpp"
#include "netfray/graph_handle.hpp"
#include "netfray/seed.hpp"
#include "netfray/sequence.hpp"

namespace netfray {

using Wide = __uint128_t;

/// Sums of 1/d are kept in fixed point, where the order of the terms does not matter.
inline constexpr Count kFixedOne = Count{1} << 63;
constexpr Count fixed_inverse(Count distance) { return (kFixedOne + distance / 2) / distance; }

/// Sums over the nodes of one degree.
struct DegreeClass {
  Node degree = 0;
  Node nodes = 0;
  Count neighbour_degrees = 0;   ///< the degrees of their neighbours
  Count triangles = 0;           ///< the triangles at each
  Wide neighbour_closeness = 0;  ///< fixed 1/d over ordered pairs inside each one's neighbourhood
  bool operator==(const DegreeClass&) const = default;
};

/// A sum over ordered pairs of nodes, or a mean, and the half-width of its 95% interval.
struct Estimate {
  double value = 0;
  double margin = 0;

  bool operator==(const Estimate&) const = default;
};

/// Sums over the nodes that one source reaches. In a directed graph, the distances and the
/// eccentricity are over those of the giant.
struct SourceSums {
  Wide closeness = 0;  ///< of fixed 1/d
  Count distances = 0;
  Node eccentricity = 0;
  bool operator==(const SourceSums&) const = default;
};

/// A component with more nodes than Request::sources. In a directed graph it is the giant, or the
/// other nodes with an arc out in a weakly connected component.
struct ComponentSample {
  Node first_node = 0;  ///< its smallest
  Node nodes = 0;
  std::vector<SourceSums> sources{};  ///< in the order of their keys
  bool operator==(const ComponentSample&) const = default;
};

struct NodeCounts {
  Node degree = 0;
  Node component = 0;  ///< named by its smallest node
  Count triangles = 0;
  Wide neighbour_closeness = 0;
  Wide closeness = 0;
  bool operator==(const NodeCounts&) const = default;
};

struct DirectedNode {
  Node in_degree = 0;
  Node neighbours = 0;
  double clustering = 0;

  bool operator==(const DirectedNode&) const = default;
};

/// What a directed subgraph has besides. Its degrees count arcs both in and out, and its components
/// are strongly connected.
struct DirectedCounts {
  Count links = 0;  ///< pairs of nodes with an arc or two; comes with the degrees
  Node weak_giant_nodes = 0;
  /// By number of neighbours. These classes have the triangles and neighbour_closeness.
  std::vector<DegreeClass> skeleton{};
  std::vector<double> clustering{};  ///< Fagiolo's, summed over each of StepCounts::degrees
  SourceSums exact{};                ///< of the sources in no sample, in place of pairs by distance
  std::vector<DirectedNode> per_node{};

  bool operator==(const DirectedCounts&) const = default;
};

/// One subgraph. What was not requested stays zero or empty.
struct StepCounts {
  Node nodes = 0;
  Count edges = 0;
  std::vector<DegreeClass> degrees{};  ///< ascending, none empty

  Node components = 0;
  Node giant_nodes = 0;
  Node giant_first_node = 0;  ///< of equal components, the one with the smallest node is the giant

  /// Ordered pairs by distance, in components that were not sampled. Entry 0 is 0 and the last is
  /// not; a list with no pairs is empty.
  std::vector<Count> giant_pairs{};
  std::vector<Count> other_pairs{};
  std::vector<ComponentSample> samples{};  ///< by ascending first node

  std::vector<NodeCounts> per_node{};  ///< by node of the whole graph; zeros for an absent one

  bool directed = false;
  DirectedCounts arcs{};
  bool operator==(const StepCounts&) const = default;
};

/// One of several parts of the distance work, for ranks and for saving as a job goes. Over all
/// parts, pairs, source sums and NodeCounts::closeness add up to the whole, and the rest is the
/// same in each. Parts made on a CPU and on a GPU do not mix; vector width, threads and free memory
/// do not matter.
struct Share {
  unsigned part = 0;
  unsigned parts = 1;
};

struct Request {
  bool degrees = false;         ///< degree classes, with nodes and neighbour_degrees
  bool triangles = false;       ///< implies degrees
  bool neighbourhoods = false;  ///< neighbour_closeness; implies triangles
  bool components = false;
  bool distances = false;  ///< implies components
  bool per_node = false;   ///< every field of NodeCounts, exactly; implies all of the above

  /// If not 0, a component of more nodes is searched only from this many: those with the smallest
  /// (random_key(stream, node), node). Ignored with per_node.
  Node sources = 0;
  Share share{};

  /// Called now and then, from any thread, with the rough fraction of the call that is done.
  std::function<void(double)> progress{};
};

struct Job {
  GraphHandle graph{};
  Sequence sequence{};
  Stream sources{};
};

inline Work work_of(const Request& request) {
  return request.distances || request.per_node ? Work::distances : Work::triangles;
}

/// The counts of each step of each job. Many small jobs in one call keep a GPU busy.
/// Memory is linear in nodes plus edges, however many steps and triangles there are.
std::vector<std::vector<StepCounts>> count(const Backend& backend, std::span<const Job> jobs,
                                           const Request& request);

/// What count() needs at least for one job of this size, beside the job itself.
MemoryNeed count_memory(const Backend& backend, Node nodes, Count edges, const Request& request);

/// Roughly the seconds that one step of this size takes on one CPU thread, if it is a small world.
/// Distances in a grid or a road network take five to fifty times as long.
double count_cpu_seconds(const Outline& outline, const Request& request);

/// The vector instructions that count() uses on this CPU: "avx512", "avx2", "neon" or "portable".
/// The environment variable NETFRAY_VECTORS, set to one of these names, is an upper limit.
std::string cpu_vector_name();

}  // namespace netfray
