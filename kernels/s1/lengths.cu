#include <numeric>

#include "kernels/graphs.cuh"

namespace netfray::gpu {

std::vector<std::vector<Count>> links_by_length(int device, std::span<const LengthBands> graphs) {
  std::vector<GraphHandle> handles(graphs.size());
  std::ranges::transform(graphs, handles.begin(), &LengthBands::graph);
  std::vector<std::vector<Count>> links(graphs.size());
  on_device(device, [&] {
    const GraphBatch batch(handles);
    const Joined<Count> angles(graphs, [](const LengthBands& own) { return own.angles; });
    const Joined<double> starts(graphs, [](const LengthBands& own) { return own.starts; });
    const Buffer<Count> first_band(starts.starts);
    const auto counts = Buffer<Count>::zeros(starts.all.size());
    for_each_edge(batch, [members = batch.members(), angle = angles.all.data(),
                          start = starts.all.data(), first = first_band.data(),
                          count = counts.data()] __device__(Node graph, Count, Edge edge) {
      const double length = s1::length(angle[edge.u], angle[edge.v], members.all[graph].csr.nodes);
      const auto is_passed = [&](Count i) { return start[first[graph] + i + 1] <= length; };
      const Count band =
          first[graph] + count_leading(first[graph + 1] - first[graph] - 1, is_passed);
      const unsigned peers = __match_any_sync(__activemask(), band);
      if (lane_index() == lowest_bit(peers)) atomic_add(count + band, __popc(peers));
    });
    for (std::size_t i = 0; i < graphs.size(); ++i) {
      links[i].resize(graphs[i].starts.size());
      counts.download_later(links[i], starts.starts[i]);
    }
    wait_for_downloads();
  });
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    if (std::reduce(links[i].begin(), links[i].end()) != handles[i].edges())
      throw GpuFault("the links by length do not sum to the edges");
  }
  return links;
}

}  // namespace netfray::gpu
