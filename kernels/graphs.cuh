#pragma once

// Graphs that live on the device. All functions here are for use within on_device().

#include "kernels/gpu.hpp"
#include "kernels/warp.cuh"

namespace netfray::gpu {

/// What a kernel sees of a graph. Each edge stands in the row of one end, and rows ascend. Graphs
/// that were made together share their arrays, so offsets start at first_arc.
struct Csr {
  const Count* offsets;
  const Node* heads;
  Count first_arc;
  Count edges;
  Node nodes;

  __device__ Edge edge(Count e) const {
    const Count arc = first_arc + e;
    return {last_at_most(nodes, arc, [&](Node v) { return offsets[v]; }), heads[arc]};
  }
};

/// The arrays of graphs that were made together.
struct CsrArrays {
  Buffer<Count> offsets{};
  Buffer<Node> heads{};
};

/// Its edges are in the order of Graph::edges.
struct DeviceGraph {
  int device;
  Csr csr;
  std::shared_ptr<const CsrArrays> arrays;
};

/// Uploads, all at once, the graphs that are not on the current device yet.
std::vector<std::shared_ptr<const DeviceGraph>> resident(std::span<const GraphHandle> graphs);

/// Fills the rows from `first` up to `last`, and the offset of the next, from sorted keys: a row
/// above `bits` bits of a head. The rows before them hold `arcs_before` edges.
void fill_rows(const Buffer<Count>& keys, int bits, Node first, Node last, Count arcs_before,
               const CsrArrays& arrays);

/// A graph of a batch, whose nodes and edges are numbered in one range each.
struct Member {
  Csr csr;
  Count first_node;
  Count first_edge;
};

/// What a kernel sees of a GraphBatch.
struct Members {
  const Member* all;
  Node count;

  __device__ Node of_node(Count v) const {
    return last_at_most(count, v, [&](Node k) { return all[k].first_node; });
  }
  __device__ Node of_edge(Count e) const {
    return last_at_most(count, e, [&](Node k) { return all[k].first_edge; });
  }
};

/// Graphs side by side, so that one launch covers them all. They have fewer than 2^32 nodes.
struct GraphBatch {
  explicit GraphBatch(std::span<const GraphHandle> handles);

  Members members() const { return {on_device.data(), static_cast<Node>(list.size())}; }

  std::vector<std::shared_ptr<const DeviceGraph>> graphs;
  std::vector<Member> list;
  Buffer<Member> on_device;
  Count nodes = 0;
  Count edges = 0;
};

/// Runs the __device__ lambda body(graph, e, edge) for each edge e of the batch, with its ends in
/// the batch's numbers.
template <class Body>
void for_each_edge(const GraphBatch& batch, Body body) {
  for_each(batch.edges, [body, members = batch.members()] __device__(Count e) {
    const Node graph = members.of_edge(e);
    const Member& member = members.all[graph];
    const auto [u, v] = member.csr.edge(e - member.first_edge);
    const auto shift = static_cast<Node>(member.first_node);
    body(graph, e, Edge{u + shift, v + shift});
  });
}

Buffer<Node> count_degrees(const GraphBatch& batch);

/// The arrays part(item) of all items, one after another in one buffer.
template <class T>
struct Joined {
  template <class Item, class Part>
  Joined(std::span<const Item> items, Part part) {
    for (const Item& item : items) starts.push_back(starts.back() + part(item).size());
    all = Buffer<T>(starts.back());
    for (std::size_t i = 0; i < items.size(); ++i) all.upload(part(items[i]), starts[i]);
  }

  T* of(std::size_t item) const { return all.data() + starts[item]; }

  std::vector<Count> starts{0};
  Buffer<T> all;
};

/// The part of `values` that belongs to each graph's nodes.
template <class T>
std::vector<std::vector<T>> download_by_graph(const GraphBatch& batch, const Buffer<T>& values) {
  std::vector<std::vector<T>> parts(batch.list.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i].resize(batch.list[i].csr.nodes);
    values.download_later(parts[i], batch.list[i].first_node);
  }
  wait_for_downloads();
  return parts;
}

}  // namespace netfray::gpu
