#include "kernels/graphs.cuh"
#include "kernels/pace.cuh"

namespace netfray::gpu {
namespace {

struct TiedGraph {
  const Count* offsets;
  Count first_place;
  Node nodes;
};

// A thread owns one tie, from one of its ends.
__global__ void find_triangles(const TiedGraph* graphs, Node graph_count, const Node* targets,
                               const double* strengths, Count first, Count end,
                               paths::TieTriangles* found) {
  const Count place = first + thread_index();
  if (place >= end) return;
  const TiedGraph graph =
      graphs[last_at_most(graph_count, place, [&](Node g) { return graphs[g].first_place; })];
  const Count own = place - graph.first_place;
  const Node u = last_at_most(graph.nodes, own, [&](Node v) { return graph.offsets[v]; });
  found[place] = paths::triangles_on(graph.offsets, targets + graph.first_place,
                                     strengths + graph.first_place, u, own);
}

}  // namespace

std::vector<std::vector<paths::TieTriangles>> triangles_on_ties(
    int device, const Workers& workers, std::span<const paths::Ties* const> graphs) {
  return on_device(device, [&] {
    const Joined<Count> offsets(graphs, [](auto* ties) { return std::span(ties->offsets); });
    const Joined<Node> targets(graphs, [](auto* ties) { return std::span(ties->targets); });
    const Joined<double> strengths(graphs, [](auto* ties) { return std::span(ties->strengths); });
    std::vector<TiedGraph> list;
    list.reserve(graphs.size());
    for (std::size_t g = 0; g < graphs.size(); ++g)
      list.push_back({offsets.of(g), targets.starts[g], graphs[g]->nodes()});
    const Buffer<TiedGraph> on_card(list);
    const Buffer<paths::TieTriangles> found(targets.all.size());
    // The shorter row of a tie has, on average, at most the root of all places.
    const auto at_once =
        static_cast<Count>(kArcsPerSecond * multiprocessors() / std::sqrt(found.size() + 1)) + 1;
    for (Count first = 0; first < found.size(); first += at_once) {
      if (first > 0) wait();
      workers.throw_if_stopped();
      const Count end = std::min(found.size(), first + at_once);
      launch(find_triangles, {dim3(divide_up(end - first, kBlock))}, on_card.data(),
             static_cast<Node>(list.size()), targets.all.data(), strengths.all.data(), first, end,
             found.data());
    }
    std::vector<std::vector<paths::TieTriangles>> by_graph(graphs.size());
    for (std::size_t g = 0; g < graphs.size(); ++g) {
      by_graph[g].resize(graphs[g]->targets.size());
      found.download_later(by_graph[g], targets.starts[g]);
    }
    wait_for_downloads();
    for (const std::vector<paths::TieTriangles>& ties : by_graph) {
      Count sides = 0;
      for (const paths::TieTriangles& tie : ties) sides += tie.count;
      if (sides % 3 != 0) throw GpuFault("the triangles' sides do not come in threes");
    }
    return by_graph;
  });
}

}  // namespace netfray::gpu
