#pragma once

#include <memory>
#include <vector>

#include "netfray/backend.hpp"
#include "netfray/graph.hpp"

namespace netfray {

namespace gpu {
struct DeviceGraph;
}

/// A graph that a back end holds: on the host, on a GPU, or on both. Its edges cross to the other
/// side when they are first needed there, and stay while any copy of the handle lives.
class GraphHandle {
 public:
  GraphHandle() = default;

  explicit GraphHandle(Graph graph);

  /// The graph must not change afterwards.
  explicit GraphHandle(std::shared_ptr<const Graph> graph);

  /// The same for a graph that outlives the handle.
  static GraphHandle borrow(const Graph& graph);

  /// A graph that may change between calls, and so goes to the GPU anew in each.
  GraphHandle(const Graph* graph);

  explicit operator bool() const { return state_ != nullptr; }
  Node nodes() const;
  Count edges() const;
  bool weighted() const;
  bool directed() const;
  bool plain() const;

  /// Downloads the edges of a graph that was drawn on the GPU, once.
  const Graph& host(const Backend& backend) const;

  /// The same as a value, with no copy where this is the only handle.
  Graph take(const Backend& backend) &&;

  // For the back ends.
  GraphHandle(std::shared_ptr<const gpu::DeviceGraph> graph, Node nodes, Count edges);
  void check() const;  ///< a graph that may change; any other was checked as it came
  const Graph* on_host() const;
  std::shared_ptr<const gpu::DeviceGraph> on_device() const;
  void keep(Graph downloaded) const;
  void keep(std::shared_ptr<const gpu::DeviceGraph> uploaded) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// These leave the edges where they are.

std::vector<Node> degrees(const Backend& backend, const GraphHandle& graph);

/// A subgraph on the host with the same components as the whole, after any number of these nodes
/// are removed in order: the graph itself if it is there, or else a spanning forest of it.
GraphHandle same_components(const Backend& backend, const GraphHandle& graph,
                            std::span<const Count> removal_order);

}  // namespace netfray
