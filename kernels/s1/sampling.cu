// Samples the links of a batch of S1 graphs, whose nodes are numbered in one range.

#include <functional>

#include "kernels/graphs.cuh"
#include "kernels/primitives.cuh"

namespace netfray::gpu {
namespace {

// Takes the edges whose lower end is from `first` up to `last` in the batch, as sort keys. It goes
// on counting once it is full.
struct Sink {
  Count* keys;
  Count capacity;
  Count* found;
  Node first;
  Node last;
  int node_bits;
  Node first_of_graph = 0;

  __device__ Sink of_graph(Node first_node) const {
    return {keys, capacity, found, first, last, node_bits, first_node};
  }
  __device__ void operator()(Node a, Node b) const {
    const Node u = first_of_graph + min(a, b);
    if (u < first || u >= last) return;
    const Count at = atomic_add(found, 1);
    if (at < capacity) keys[at] = Count{u} << node_bits | max(a, b);
  }
};

// Sampling gives the same edges each time. So if they overflow, it runs again with more room or,
// where the card has no more, for fewer nodes at a time.
CsrArrays collect(Node nodes, Count expected, Count most_keys,
                  const std::function<void(const Sink&)>& sample) {
  const int node_bits = std::bit_width(nodes);
  CsrArrays arrays{Buffer<Count>(Count{nodes} + 1)};
  // A sort needs the keys twice over, and one node's edges must always fit.
  const Count usable = usable_memory();
  const Count spare = usable - std::min(usable, expected * sizeof(Node));
  const Count room = std::max<Count>(std::min(spare / 20, most_keys), nodes);
  Count capacity = std::min(room, expected + expected / 32 + 1024);
  Count delivered = 0;
  for (Node first = 0, width = nodes; first < nodes;) {
    const Node last = first + std::min(width, nodes - first);
    Buffer<Count> keys(capacity);
    const auto counter = Buffer<Count>::zeros(1);
    sample({keys.data(), capacity, counter.data(), first, last, node_bits});
    const Count found = read(counter.data());
    if (last - first == nodes) arrays.heads = Buffer<Node>(found);
    if (delivered + found > arrays.heads.size()) throw GpuFault("two samplings of S1 differ");
    if (found > capacity) {
      if (found > room) width = divide_up(last - first, found / room + 1);
      capacity = std::min(found, room);
      continue;
    }
    keys.shrink(found);
    Buffer<Node> no_values;
    sort(keys, no_values, 2 * node_bits);
    fill_rows(keys, node_bits, first, last, delivered, arrays);
    delivered += found;
    if (found < capacity / 2) width = std::min<Count>(Count{2} * width, nodes);
    first = last;
  }
  return arrays;
}

template <class Setup>
std::vector<GraphHandle> graphs_from(std::span<const S1Draw<Setup>> draws,
                                     const std::vector<Count>& first_node, Count most_keys,
                                     const std::function<void(const Sink&)>& sample) {
  Count expected = 0;
  for (const S1Draw<Setup>& draw : draws) expected += draw.expected_edges;
  const auto arrays =
      std::make_shared<const CsrArrays>(collect(first_node.back(), expected, most_keys, sample));
  std::vector<Count> first_arc(first_node.size());
  for (std::size_t i = 0; i < first_arc.size(); ++i)
    arrays->offsets.download_later({&first_arc[i], 1}, first_node[i]);
  wait_for_downloads();
  if (!std::ranges::is_sorted(first_arc) || first_arc.back() != arrays->heads.size())
    throw GpuFault("the rows of S1 do not hold the edges that were drawn");

  std::vector<GraphHandle> graphs;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const Csr csr{arrays->offsets.data() + first_node[i], arrays->heads.data(), first_arc[i],
                  first_arc[i + 1] - first_arc[i],
                  static_cast<Node>(first_node[i + 1] - first_node[i])};
    graphs.emplace_back(
        std::make_shared<const DeviceGraph>(DeviceGraph{current_device(), csr, arrays}), csr.nodes,
        csr.edges);
  }
  return graphs;
}

// One member of all the draws' setups, or of their spaces.
template <class T, class Setup, class Owner>
Joined<T> join(std::span<const S1Draw<Setup>> draws, std::vector<T> Owner::* array) {
  return {draws, [array](const S1Draw<Setup>& draw) -> std::span<const T> {
            if constexpr (std::is_same_v<Owner, Setup>) {
              return draw.setup->*array;
            } else {
              return draw.setup->space.*array;
            }
          }};
}

// Long sampling goes in bands, between which the host can be interrupted.
void between_bands(const Workers& workers) {
  wait();
  workers.throw_if_stopped();
}

struct PairGraph {
  s1::PairRule rule;
  const float* screen;
  Count stride;
  Node first_node;
  Node nodes;
};

// A block owns kBlock rows of one graph against one tile of columns; a thread owns a row.
template <int Terms>
__global__ void __launch_bounds__(kBlock) link_near(const PairGraph* graphs, Node begin, Sink all) {
  constexpr Node kRun = 16;
  __shared__ __align__(16) float tile[Terms][s1::kPairTile];
  const PairGraph& graph = graphs[blockIdx.z];
  const Node first_row = begin + blockIdx.y * kBlock;
  const Node first = blockIdx.x * s1::kPairTile;
  if (first >= first_row + kBlock || first_row >= graph.nodes) return;
  const float* const screen = graph.screen;
  const Count stride = graph.stride;
  for (Node c = threadIdx.x; c < s1::kPairTile; c += kBlock) {
    for (int k = 0; k < Terms; ++k) tile[k][c] = screen[k * stride + first + c];
  }
  __syncthreads();
  const Node i = first_row + threadIdx.x;
  if (i >= graph.nodes) return;
  float row[Terms];
  for (int k = 0; k < Terms; ++k) row[k] = screen[k * stride + i];

  for (Node run = 0; run < s1::kPairTile && first + run < i; run += kRun) {
    unsigned passed = 0;  // a sign bit for each column of the run, the first one highest
#pragma unroll
    for (Node c = 0; c < kRun; ++c) {
      float rest = s1::kScreenFloor;
      for (int k = 0; k < Terms; ++k) rest = fmaf(-row[k], tile[k][run + c], rest);
      passed = __funnelshift_l(__float_as_uint(rest), passed, 1);
    }
    for (; passed != 0; passed &= passed - 1) {
      const Node j = first + run + kRun - __ffs(passed);
      if (j < i && graph.rule.links_near(i, j)) all.of_graph(graph.first_node)(j, i);
    }
  }
}

void link_pairs(const std::vector<PairGraph>& graphs, const Sink& sink, const Workers& workers) {
  const int dimension = graphs[0].rule.odds.connection.dimension;
  const auto kernel =
      dimension == 1 ? link_near<3> : (dimension == 2 ? link_near<4> : link_near<5>);
  const Buffer<PairGraph> on_device(graphs);
  const Node largest = std::ranges::max(graphs, {}, &PairGraph::nodes).nodes;
  const Count band = divide_up((Count{1} << 38) / largest / graphs.size(), kBlock) * kBlock;
  for (Count begin = 0; begin < largest; begin += band) {
    if (begin > 0) between_bands(workers);
    const Count rows = std::min(band, largest - begin);
    launch(kernel,
           {dim3(divide_up(begin + rows, s1::kPairTile), divide_up(rows, kBlock), graphs.size())},
           on_device.data(), static_cast<Node>(begin), sink);
    for_each(rows * graphs.size(), [=, all = on_device.data()] __device__(Count i) {
      const PairGraph& graph = all[i / rows];
      if (const Count row = begin + i % rows; row < graph.nodes)
        graph.rule.link_far(row, sink.of_graph(graph.first_node));
    });
  }
}

struct LinearGraph {
  s1::LinearRule rule;
  double kappa0;
  Count first_task;
  Node first_node;
};

struct Sites {
  Buffer<s1::Site> sites;
  Buffer<Node> nodes;
};

// The nodes of each graph in order of layer, and by angle within each.
Sites lay_out(std::span<const S1Draw<s1::LinearSetup>> draws,
              const Buffer<LinearGraph>& on_device) {
  const Joined<double> kappas = join(draws, &HiddenSpace::kappa);
  Buffer<Count> keys(kappas.all.size());
  Buffer<Node> nodes(keys.size());
  const LinearGraph* const graphs = on_device.data();
  const auto graph_of = [graphs, count = draws.size()] __device__(Count v) -> Node {
    return last_at_most(count, v, [&](Node k) { return graphs[k].first_node; });
  };
  for_each(keys.size(), [=, key = keys.data(), node = nodes.data(),
                         kappa = kappas.all.data()] __device__(Count v) {
    const Count graph = graph_of(v);
    key[v] = graph << s1::kOctaveBits | s1::layer_rank(kappa[v], graphs[graph].kappa0);
    node[v] = v - graphs[graph].first_node;
  });
  sort(keys, nodes, s1::kOctaveBits + static_cast<int>(std::bit_width(draws.size() - 1)));
  keys = {};
  const Joined<Count> angles = join(draws, &HiddenSpace::angle);
  Buffer<s1::Site> sites(nodes.size());
  for_each(sites.size(), [=, site = sites.data(), node = nodes.data(), kappa = kappas.all.data(),
                          angle = angles.all.data()] __device__(Count i) {
    const Node v = graphs[graph_of(i)].first_node + node[i];
    site[i] = {angle[v], 1 / kappa[v]};
  });
  return {std::move(sites), std::move(nodes)};
}

// A thread owns one task.
void walk_layers(const Buffer<LinearGraph>& graphs, Count tasks, const Sink& all,
                 const Workers& workers) {
  constexpr Count kBand = Count{1} << 23;
  for (Count begin = 0; begin < tasks; begin += kBand) {
    if (begin > 0) between_bands(workers);
    for_each(std::min(kBand, tasks - begin), [=, count = graphs.size(),
                                              graph = graphs.data()] __device__(Count i) {
      const LinearGraph own =
          graph[last_at_most(count, begin + i, [&](Node k) { return graph[k].first_task; })];
      const Sink sink = all.of_graph(own.first_node);
      s1::Walker<Sink>(own.rule, begin + i - own.first_task, sink).run();
    });
  }
}

}  // namespace

std::vector<GraphHandle> s1_graphs(int device, const Workers& workers,
                                   std::span<const S1Draw<s1::PairSetup>> draws, Count most_keys) {
  return on_device(device, [&] {
    const Joined bounds = join(draws, &s1::PairSetup::bounds);
    const Joined scale = join(draws, &s1::PairSetup::scale);
    const Joined screen = join(draws, &s1::PairSetup::screen);
    const Joined angle = join(draws, &HiddenSpace::angle);
    const Joined direction = join(draws, &HiddenSpace::direction);
    std::vector<PairGraph> graphs;
    for (std::size_t i = 0; i < draws.size(); ++i) {
      const s1::PairSetup& setup = *draws[i].setup;
      s1::PairRule rule = setup.rule;
      rule.odds.bounds = bounds.of(i);
      rule.scale = scale.of(i);
      rule.angle = angle.of(i);
      rule.direction = direction.of(i);
      graphs.push_back({rule, screen.of(i), setup.stride, static_cast<Node>(scale.starts[i]),
                        static_cast<Node>(setup.scale.size())});
    }
    return graphs_from(draws, scale.starts, most_keys,
                       [&](const Sink& sink) { link_pairs(graphs, sink, workers); });
  });
}

std::vector<GraphHandle> s1_graphs(int device, const Workers& workers,
                                   std::span<const S1Draw<s1::LinearSetup>> draws,
                                   Count most_keys) {
  return on_device(device, [&] {
    std::vector<LinearGraph> graphs;
    std::vector<Count> first_node{0};
    Count tasks = 0;
    for (const auto& [setup, expected] : draws) {
      graphs.push_back(
          {setup->rule, setup->space.kappa0, tasks, static_cast<Node>(first_node.back())});
      first_node.push_back(first_node.back() + setup->space.kappa.size());
      tasks += setup->tasks;
    }
    Buffer<LinearGraph> on_device(graphs);
    const Sites placed = lay_out(draws, on_device);
    const Joined bounds = join(draws, &s1::LinearSetup::bounds);
    const Joined layers = join(draws, &s1::LinearSetup::layers);
    for (std::size_t i = 0; i < graphs.size(); ++i) {
      s1::LinearRule& rule = graphs[i].rule;
      rule.odds.bounds = bounds.of(i);
      rule.layers = layers.of(i);
      rule.sites = placed.sites.data() + first_node[i];
      rule.nodes = placed.nodes.data() + first_node[i];
    }
    on_device.upload(graphs);
    return graphs_from(draws, first_node, most_keys,
                       [&](const Sink& sink) { walk_layers(on_device, tasks, sink, workers); });
  });
}

}  // namespace netfray::gpu
