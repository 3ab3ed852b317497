
#include "kernels/counts/steps.cuh"
#include "kernels/primitives.cuh"

namespace netfray::gpu {
namespace {

// Lives go by the batch's numbers. A job that has none leaves a gap, which is never used.
void upload_lives(std::span<const Job> jobs, DeviceJobs& loaded) {
  const auto upload = [](const std::vector<Step>& life, Buffer<Step>& all, Count size,
                         Count first) -> const Step* {
    if (life.empty()) return nullptr;
    if (all.size() == 0) all = Buffer<Step>::zeros(size);
    all.upload(life, first);
    return all.data() + first;
  };
  const GraphBatch& graphs = loaded.graphs;
  for (std::size_t j = 0; j < jobs.size(); ++j) {
    const Sequence& lives = jobs[j].sequence;
    const auto& [csr, first_node, first_edge] = graphs.list[j];
    loaded.jobs.push_back(
        {csr, upload(lives.node_life, loaded.node_lives, graphs.nodes, first_node),
         upload(lives.edge_life, loaded.edge_lives, graphs.edges, first_edge), jobs[j].sources});
  }
}

void turn_by_degree(DeviceJobs& loaded) {
  const GraphBatch& graphs = loaded.graphs;
  const int bits = std::bit_width(graphs.nodes);
  const Buffer<Node> degrees = count_degrees(graphs);
  Buffer<Count> arcs(graphs.edges);
  for_each_edge(graphs, [bits, members = graphs.members(), degree = degrees.data(),
                         arc = arcs.data()] __device__(Node graph, Count e, Edge edge) {
    if (degree[edge.v] < degree[edge.u]) edge = {edge.v, edge.u};
    arc[e] = Count{edge.u} << bits | (edge.v - members.all[graph].first_node);
  });
  sort(arcs, loaded.edge_lives, 2 * bits);
  loaded.turned = {Buffer<Count>(graphs.nodes + 1), Buffer<Node>(graphs.edges)};
  fill_rows(arcs, bits, 0, graphs.nodes, 0, loaded.turned);
  for (std::size_t j = 0; j < loaded.jobs.size(); ++j) {
    DeviceJob& job = loaded.jobs[j];
    const auto& [csr, first_node, first_edge] = graphs.list[j];
    job.graph = {loaded.turned.offsets.data() + first_node, loaded.turned.heads.data(), first_edge,
                 csr.edges, csr.nodes};
    if (job.edge_life != nullptr) job.edge_life = loaded.edge_lives.data() + first_edge;
  }
}

void mark_nodes(Chunk& chunk) {
  for_each_in_warps(chunk.graph.nodes, [nodes = chunk.graph.nodes, count = chunk.views.size(),
                                        views = chunk.device_views.data(),
                                        view_of = chunk.view_of.data(),
                                        totals = chunk.device_totals.data()] __device__(Count v) {
    const Node i = last_at_most(count, v, [&](Node k) { return views[k].first_node; });
    const View& view = views[i];
    const bool alive =
        v < nodes && (view.node_life == nullptr || view.node_life[v - view.first_node] > view.step);
    if (v < nodes) view_of[v] = alive ? i : kNoNode;
    warp_add_each(&totals->nodes, i * ViewTotals::kWords, alive ? 1 : 0);
  });
}

void copy_edges(Chunk& chunk) {
  for_each_in_warps(
      chunk.graph.edges.size(),
      [size = chunk.graph.edges.size(), count = chunk.views.size(),
       views = chunk.device_views.data(), view_of = chunk.view_of.data(),
       edges = chunk.graph.edges.data(), degree = chunk.graph.degree.data(),
       totals = chunk.device_totals.data()] __device__(Count e) {
        const Node i = last_at_most(count, e, [&](Node k) { return views[k].first_edge; });
        const View& view = views[i];
        Edge edge = kNoEdge;
        if (e < size &&
            (view.edge_life == nullptr || view.edge_life[e - view.first_edge] > view.step)) {
          const auto [u, v] = view.graph.edge(e - view.first_edge);
          if (view_of[view.first_node + u] != kNoNode && view_of[view.first_node + v] != kNoNode) {
            edge = {view.first_node + u, view.first_node + v};
            atomicAdd(degree + edge.u, 1);
            atomicAdd(degree + edge.v, 1);
          }
        }
        if (e < size) edges[e] = edge;
        warp_add_each(&totals->edges, i * ViewTotals::kWords, edge.u != kNoNode ? 1 : 0);
      });
}

}  // namespace

DeviceJobs load_jobs(std::span<const Job> jobs, bool by_degree) {
  std::vector<GraphHandle> handles(jobs.size());
  std::ranges::transform(jobs, handles.begin(), &Job::graph);
  DeviceJobs loaded{.graphs = GraphBatch(handles)};
  upload_lives(jobs, loaded);
  if (by_degree) turn_by_degree(loaded);
  return loaded;
}

Chunk cut_chunk(std::vector<View> views) {
  Chunk chunk{std::move(views)};
  const View& last = chunk.views.back();
  const Node nodes = last.first_node + last.graph.nodes;
  chunk.device_views = Buffer<View>(chunk.views);
  chunk.view_of = Buffer<Node>(nodes);
  chunk.graph = {nodes, Buffer<Edge>(last.first_edge + last.graph.edges),
                 Buffer<Node>::zeros(nodes)};
  chunk.device_totals = Buffer<ViewTotals>::zeros(chunk.views.size());
  chunk.totals.resize(chunk.views.size());
  chunk.counts.resize(chunk.views.size());
  mark_nodes(chunk);
  copy_edges(chunk);
  return chunk;
}

}  // namespace netfray::gpu
