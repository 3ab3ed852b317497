// Betweenness of a graph that stays on the device while it is attacked. The host says what was
// removed and names a node; the device finds that node's component, peels off its trees, and sweeps
// the core that is left. The host knows the component's size, which bounds all others, so it waits
// only for the result.

#include <bit>
#include <memory>
#include <numeric>

#include "kernels/betweenness/sweeps.cuh"
#include "kernels/counts/union.cuh"
#include "kernels/disjoint_sets.cuh"
#include "kernels/graphs.cuh"
#include "kernels/primitives.cuh"

namespace netfray::gpu {
namespace {

// A link that is gone leaves kNoEdge, so that the others keep their numbers.
__device__ bool is_gone(Edge edge) { return edge.u == kNoNode; }
__device__ void drop(Edge& edge) { edge = {kNoNode, kNoNode}; }

Union all_of(const GraphHandle& graph) {
  const auto held = resident({&graph, 1}).front();
  Union all{graph.nodes(), Buffer<Edge>(graph.edges())};
  for_each(graph.edges(), [csr = held->csr, edges = all.edges.data()] __device__(Count e) {
    edges[e] = csr.edge(e);
  });
  return all;
}

void take_out(Union& graph, bool links, const Buffer<Count>& items) {
  Edge* const edges = graph.edges.data();
  if (links) {
    for_each(items.size(), [=, item = items.data()] __device__(Count i) { drop(edges[item[i]]); });
    return;
  }
  const auto marks = Buffer<bool>::zeros(graph.nodes);
  bool* const gone = marks.data();
  for_each(items.size(), [=, item = items.data()] __device__(Count i) { gone[item[i]] = true; });
  for_each(graph.edges.size(), [=] __device__(Count e) {
    if (!is_gone(edges[e]) && (gone[edges[e].u] || gone[edges[e].v])) drop(edges[e]);
  });
}

// A node of the component, while trees are peeled off. All is 0 for other nodes.
struct Peeling {
  Node degree;
  Node links;     // the exclusive or of their numbers, which names the last that is left
  Node hanging;   // the nodes of the trees that were peeled off it
  Node is_leaf;   // before any peeling
  Count squares;  // the sum of the squares of those trees' sizes

  __device__ bool in_core() const { return degree > 1; }
};

// Gives each item of the component the ordered pairs that trees leave no way round it, in fixed
// point, as find_blocks() does for all cut nodes and bridges.
Buffer<Peeling> peel(const Union& graph, bool links, Node member, Count nodes, Wide* scores) {
  const Buffer<Node> sets = joined_sets(graph);
  auto peeling = Buffer<Peeling>::zeros(graph.nodes);
  const Edge* const edges = graph.edges.data();
  Peeling* const at = peeling.data();
  Node* const set = sets.data();
  for_each(graph.edges.size(), [=] __device__(Count e) {
    if (is_gone(edges[e]) || find_root(set, edges[e].u) != find_root(set, member)) return;
    for (const Node v : {edges[e].u, edges[e].v}) {
      atomicAdd(&at[v].degree, 1);
      atomicXor(&at[v].links, e);
    }
  });
  for_each(graph.nodes, [=] __device__(Count v) { at[v].is_leaf = at[v].degree == 1 ? 1 : 0; });

  // A thread owns a leaf, and goes on from each node that it turns into one. There is a cycle, so
  // no two threads meet on a link.
  for_each(graph.nodes, [=] __device__(Count leaf) {
    if (at[leaf].is_leaf == 0) return;
    for (Node v = leaf;;) {
      const volatile Peeling& now = at[v];
      const Node e = now.links;
      const Node parent = edges[e].u ^ edges[e].v ^ v;
      const Count size = now.hanging + 1;
      if (links) scores[e] = Wide{2 * size * (nodes - size)} << 64;
      atomicXor(&at[parent].links, e);
      atomicAdd(&at[parent].hanging, size);
      atomic_add(&at[parent].squares, size * size);
      __threadfence();
      if (atomicSub(&at[parent].degree, 1) != 2) return;
      __threadfence();
      v = parent;
    }
  });
  for_each(links ? 0 : graph.nodes, [=] __device__(Count v) {
    const Count others = nodes - 1 - at[v].hanging;
    scores[v] = Wide{(nodes - 1) * (nodes - 1) - others * others - at[v].squares} << 64;
  });
  return peeling;
}

// The component without its trees, as one block whose nodes are all sources.
struct Core {
  Buffer<Count> offsets;
  Buffer<Node> targets;
  Buffer<double> behind;
  Buffer<BlockSources> batches;
  Buffer<Node> item_at;  // by place; 0 past the core's own
};

Core core_of(const Union& graph, bool links, const Component& component, const Node* rank,
             const Peeling* at) {
  const Count nodes = component.graph.nodes;
  const Count places = 2 * component.graph.edges.size();
  Core core{Buffer<Count>::zeros(nodes + 1), Buffer<Node>(places), Buffer<double>(nodes),
            Buffer<BlockSources>::zeros(divide_up(nodes, kBatchLanes)),
            Buffer<Node>::zeros(links ? places : nodes)};
  Buffer<Count> copies(graph.nodes);  // by rank
  Count* const copy_at = copies.data();
  Count* const offsets = core.offsets.data();
  Node* const item_at = core.item_at.data();
  for_each(graph.nodes, [=] __device__(Count v) { copy_at[rank[v]] = at[v].in_core() ? 1 : 0; });
  exclusive_scan(copies);
  for_each(graph.nodes,
           [=, behind = core.behind.data(), batches = core.batches.data()] __device__(Count v) {
             if (!at[v].in_core()) return;
             const Node copy = copy_at[rank[v]];
             BlockSources& batch = batches[copy / kBatchLanes];
             batch.source[copy % kBatchLanes] = copy;
             batch.weight[copy % kBatchLanes] = behind[copy] = at[v].hanging + 1;
             atomicAdd(&batch.lanes, 1);
             offsets[copy] = at[v].degree;
             if (!links) item_at[copy] = v;
           });
  exclusive_scan(core.offsets);
  const auto filled = Buffer<Node>::zeros(nodes);
  for_each(graph.edges.size(), [=, edges = graph.edges.data(), targets = core.targets.data(),
                                filled = filled.data()] __device__(Count e) {
    const Edge edge = edges[e];
    if (is_gone(edge) || !at[edge.u].in_core() || !at[edge.v].in_core()) return;
    const Count ends[] = {copy_at[rank[edge.u]], copy_at[rank[edge.v]]};
    for (unsigned i = 0; i < 2; ++i) {
      const Count place = offsets[ends[i]] + atomicAdd(filled + ends[i], 1);
      targets[place] = ends[1 - i];
      if (links) item_at[place] = e;
    }
  });
  return core;
}

// A sum in fixed point, as the ordered pairs that it stands for.
__host__ __device__ double pairs_in(Wide sum) {
  return static_cast<double>(static_cast<Count>(sum >> 64)) +
         static_cast<double>(static_cast<Count>(sum)) * 0x1p-64;
}

// How far, at most and relative to its size, either back end's value for one of these scores is
// from the truth. All terms are positive, so each addition costs one rounding at most. Those that
// lead to a term lie in the rows along one shortest path of up to `depth` links, and count twice,
// since path counts both multiply and divide. Fixed point then cuts up to two terms for each
// source. A score of 0 is exact: any other is at least 1 / nodes. The CPU may sum by elimination
// instead. The allowance for that is measured and not proved: five times the largest error seen.
double rounding_error(const Graph& component, Node depth, std::span<const double> scores) {
  std::vector<Node> highest = degrees(component);
  std::ranges::nth_element(highest, highest.begin() + depth, std::greater());
  const double additions = std::accumulate(highest.begin(), highest.begin() + depth + 1, 0.0);
  constexpr double kOtherRoundings = 32;
  constexpr double kByElimination = 256;
  double cut = 0;
  for (const double score : scores) cut = score > 0 ? component.nodes * 0x1p-63 / score : cut;
  return std::max(2 * additions + kOtherRoundings, kByElimination) * 0x1.01p-53 + cut;
}

// Queues the download of the items with the highest scores, lowest first, and of the sum of what
// the sweeps found. Items of other components score 0 too, and sort below the component's own.
void fetch_leaders(const Union& graph, bool links, const Peeling* at, const Core& core,
                   const Buffer<Wide>& separated, const Wide* sums, std::span<Count> top_keys,
                   std::span<Node> top_items, Wide& swept) {
  const Count count = separated.size();
  const auto totals = Buffer<Wide>::zeros(count + 1);
  Wide* const total = totals.data();
  for_each(core.item_at.size(), [=, item_at = core.item_at.data()] __device__(Count place) {
    if (sums[place] == 0) return;
    atomic_add(total + item_at[place], sums[place]);
    atomic_add(total + count, sums[place]);
  });
  Buffer<Count> keys(count);
  Buffer<Node> items(count);
  for_each(count, [=, key = keys.data(), item = items.data(), edges = graph.edges.data(),
                   fixed = separated.data()] __device__(Count i) {
    const bool is_in = links ? !is_gone(edges[i]) && at[edges[i].u].degree > 0 : at[i].degree > 0;
    key[i] = is_in ? __double_as_longlong(pairs_in(total[i] + fixed[i]) / 2) + 1 : 0;
    item[i] = i;
  });
  sort(keys, items);
  keys.download_later(top_keys, count - top_keys.size());
  items.download_later(top_items, count - top_items.size());
  totals.download_later({&swept, 1}, count);
}

struct Attack {
  int device;
  Workers workers;
  GraphHandle handle;
  bool links;
  SweepLimits limits;
  Union graph{};        // what is left of it
  Buffer<Node> rank{};  // of each node, in an order that keeps neighbours together
  Count removals_sent = 0;

  std::optional<Leaders> leaders(const Component& component, std::span<const Count> removed,
                                 Count few);
};

std::optional<Leaders> Attack::leaders(const Component& component, std::span<const Count> removed,
                                       Count few) {
  const Graph& intact = *handle.on_host();
  const Node nodes = component.graph.nodes;
  const Node member = links ? intact.edges[component.items[0]].u : component.items[0];
  std::vector<Count> keys(few);
  std::vector<Node> items(few);
  Wide swept = 0;
  Tally tally;
  on_device(device, [&] {
    if (rank.size() == 0) {
      graph = all_of(handle);
      rank = Buffer<Node>(cluster_ranks(adjacency(intact)));
    }
    take_out(graph, links, Buffer<Count>(removed.subspan(removals_sent)));
    removals_sent = removed.size();

    const auto separated = Buffer<Wide>::zeros(item_count(intact, links));
    const Buffer<Peeling> peeling = peel(graph, links, member, nodes, separated.data());
    const Core core = core_of(graph, links, component, rank.data(), peeling.data());
    const auto sums = Buffer<Wide>::zeros(core.item_at.size());
    const Sweeps sweeps{.links = links,
                        .offsets = core.offsets.data(),
                        .targets = core.targets.data(),
                        .behind = core.behind.data(),
                        .batches = core.batches.data(),
                        .sums = sums.data(),
                        .batch_count = core.batches.size(),
                        .largest = nodes,
                        .mean_degree = static_cast<double>(core.targets.size()) / nodes};
    tally = sweep(workers, sweeps, false, limits, [&] {
      fetch_leaders(graph, links, peeling.data(), core, separated, sums.data(), keys, items, swept);
    });
  });
  if (tally.overflowed != 0) return {};

  const double pairs = static_cast<double>(nodes) * nodes;
  tally.check(pairs, pairs_in(swept));
  if (tally.depth >= nodes) throw GpuFault("a shortest path is longer than its component");
  Leaders found{.items = {items.rbegin(), items.rend()}};
  for (Count i = few; i-- > 0;) {
    const auto score = std::bit_cast<double>(keys[i] - 1);
    const double above = found.scores.empty() ? pairs / 2 : found.scores.back();
    const bool in_order = score >= 0 && score <= above;
    if (!in_order || !std::ranges::binary_search(component.items, items[i]))
      throw GpuFault("the highest betweenness is out of order, or in the wrong component");
    found.scores.push_back(score);
  }
  found.error = 2 * rounding_error(component.graph, tally.depth, found.scores);
  return found;
}

}  // namespace

LeaderSearch hold_for_attack(int device, const Workers& workers, const GraphHandle& graph,
                             bool links, const SweepLimits& limits) {
  return std::bind_front(&Attack::leaders,
                         std::make_shared<Attack>(Attack{device, workers, graph, links, limits}));
}

}  // namespace netfray::gpu
