#include <map>
#include <numeric>

#include "core/large_vector.hpp"
#include "kernels/graphs.cuh"

namespace netfray::gpu {
namespace {

std::vector<std::shared_ptr<const DeviceGraph>> upload(std::span<const Graph* const> graphs) {
  std::vector<Member> list;
  Count nodes = 0;
  Count edges = 0;
  for (const Graph* graph : graphs) {
    list.push_back({{nullptr, nullptr, edges, graph->edges.size(), graph->nodes}, nodes, edges});
    nodes += graph->nodes;
    edges += graph->edges.size();
  }
  const auto arrays =
      std::make_shared<const CsrArrays>(CsrArrays{Buffer<Count>(nodes + 1), Buffer<Node>(edges)});
  Buffer<Edge> ends(edges);
  for (std::size_t i = 0; i < graphs.size(); ++i) ends.upload(graphs[i]->edges, list[i].first_edge);
  const Buffer<Member> on_device(list);
  for_each(
      std::max(nodes + 1, edges),
      [=, members = Members{on_device.data(), static_cast<Node>(list.size())}, all = ends.data(),
       offsets = arrays->offsets.data(), heads = arrays->heads.data()] __device__(Count i) {
        if (i < edges) heads[i] = all[i].v;
        if (i > nodes) return;
        const Member& member = members.all[members.of_node(i)];
        const auto is_before = [&](Count e) {
          return member.first_node + all[member.first_edge + e].u < i;
        };
        offsets[i] = member.first_edge + count_leading(member.csr.edges, is_before);
      });
  std::vector<std::shared_ptr<const DeviceGraph>> uploaded;
  for (Member& member : list) {
    member.csr.offsets = arrays->offsets.data() + member.first_node;
    member.csr.heads = arrays->heads.data();
    uploaded.push_back(
        std::make_shared<const DeviceGraph>(DeviceGraph{current_device(), member.csr, arrays}));
  }
  return uploaded;
}

struct HostRows {
  std::vector<Count> offsets;
  std::vector<Node> heads;
};

Graph to_graph(const HostRows& rows, const Workers& workers) {
  const auto nodes = static_cast<Node>(rows.offsets.size() - 1);
  const Count first = rows.offsets.front();
  const auto require = [](bool holds) {
    if (!holds) throw GpuFault("a graph came back with its edges out of order");
  };
  require(std::ranges::is_sorted(rows.offsets) && rows.offsets.back() - first == rows.heads.size());
  Graph graph{nodes, large_vector<Edge>(rows.heads.size(), workers)};
  workers.for_ranges(nodes, 1 << 16, [&](Count begin, Count end) {
    for (auto u = static_cast<Node>(begin); u < end; ++u) {
      Node last = u;
      for (Count e = rows.offsets[u] - first; e < rows.offsets[u + 1] - first; ++e) {
        require(last < rows.heads[e] && rows.heads[e] < nodes);
        graph.edges[e] = {u, last = rows.heads[e]};
      }
    }
  });
  return graph;
}

}  // namespace

int device_of(const GraphHandle& graph) { return graph.on_device()->device; }

std::vector<std::shared_ptr<const DeviceGraph>> resident(std::span<const GraphHandle> graphs) {
  std::vector<std::shared_ptr<const DeviceGraph>> found;
  std::vector<const Graph*> absent;
  std::map<const Graph*, std::size_t> place;
  for (const GraphHandle& graph : graphs) {
    found.push_back(graph.on_device());
    if (found.back() && found.back()->device == current_device()) continue;
    found.back().reset();
    if (graph.on_host() == nullptr) throw std::invalid_argument("the graph is on another GPU");
    if (place.emplace(graph.on_host(), absent.size()).second) absent.push_back(graph.on_host());
  }
  if (absent.empty()) return found;
  const auto uploaded = upload(absent);
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    if (!found[i]) graphs[i].keep(found[i] = uploaded[place[graphs[i].on_host()]]);
  }
  return found;
}

void fill_rows(const Buffer<Count>& keys, int bits, Node first, Node last, Count arcs_before,
               const CsrArrays& arrays) {
  const Count rows = last - first;
  for_each(std::max(rows + 1, keys.size()),
           [=, count = keys.size(), key = keys.data(), offsets = arrays.offsets.data() + first,
            heads = arrays.heads.data() + arcs_before] __device__(Count i) {
             if (i < count) heads[i] = key[i] & ((Count{1} << bits) - 1);
             if (i > rows) return;
             const auto is_before = [&](Count e) { return key[e] >> bits < first + i; };
             offsets[i] = arcs_before + count_leading(count, is_before);
           });
}

GraphBatch::GraphBatch(std::span<const GraphHandle> handles) : graphs(resident(handles)) {
  for (const auto& graph : graphs) {
    list.push_back({graph->csr, nodes, edges});
    nodes += graph->csr.nodes;
    edges += graph->csr.edges;
  }
  on_device = Buffer<Member>(list);
}

Buffer<Node> count_degrees(const GraphBatch& batch) {
  auto degrees = Buffer<Node>::zeros(batch.nodes);
  for_each_edge(batch, [degree = degrees.data()] __device__(Node, Count, Edge edge) {
    atomicAdd(degree + edge.u, 1);
    atomicAdd(degree + edge.v, 1);
  });
  return degrees;
}

void download(int device, const Workers& workers, std::span<const GraphHandle> graphs) {
  std::map<const DeviceGraph*, HostRows> fetched;
  on_device(device, [&] {
    fetched.clear();
    for (const GraphHandle& graph : graphs) {
      if (graph.on_host() != nullptr) continue;
      const DeviceGraph* const held = graph.on_device().get();
      const auto [entry, is_new] = fetched.try_emplace(held);
      if (!is_new) continue;
      const Csr& csr = held->csr;
      HostRows& rows = entry->second = {large_vector<Count>(Count{csr.nodes} + 1, workers),
                                        large_vector<Node>(csr.edges, workers)};
      queue_download(rows.offsets.data(), csr.offsets, rows.offsets.size() * sizeof(Count));
      queue_download(rows.heads.data(), csr.heads + csr.first_arc, csr.edges * sizeof(Node));
    }
    wait_for_downloads();
  });
  for (const GraphHandle& graph : graphs) {
    if (graph.on_host() == nullptr)
      graph.keep(to_graph(fetched.extract(graph.on_device().get()).mapped(), workers));
  }
}

std::vector<std::vector<Node>> degrees(int device, std::span<const GraphHandle> graphs) {
  auto all = on_device(device, [&] {
    const GraphBatch batch(graphs);
    return download_by_graph(batch, count_degrees(batch));
  });
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    if (std::reduce(all[i].begin(), all[i].end(), Count{0}) != 2 * graphs[i].edges())
      throw GpuFault("the degrees do not sum to twice the edges");
  }
  return all;
}

}  // namespace netfray::gpu
