#include <numeric>
#include <utility>

#include "core/large_vector.hpp"
#include "cpu/cpu.hpp"
#include "cpu/vectors.hpp"

namespace netfray::cpu {
namespace {

using EdgeLists = std::vector<std::vector<Edge>>;

// Sorts a bucket of edges, whose first ends lie close together.
void sort_bucket(std::span<Edge> edges, Node first, Node width) {
  std::vector<Count> next(width + 1);
  for (const Edge edge : edges) ++next[edge.u - first + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Node> far_ends(edges.size());
  for (const Edge edge : edges) far_ends[next[edge.u - first]++] = edge.v;
  Count at = 0;
  for (Node u = 0; u < width; ++u) {
    std::sort(far_ends.begin() + at, far_ends.begin() + next[u]);
    for (; at < next[u]; ++at) edges[at] = {first + u, far_ends[at]};
  }
}

// Deals the lists into buckets by first end, then sorts each. Unlike make_graph, this needs no
// joined copy first, and all of it is threaded.
std::vector<Edge> merged(EdgeLists lists, Count nodes, const Workers& workers) {
  const int shift = std::max<int>(std::bit_width(nodes) - 11, 8);
  const Count buckets = (nodes >> shift) + 1;
  const Count grain = lists.size() / 256 + 1;
  std::vector<std::vector<Count>> next((lists.size() + grain - 1) / grain,
                                       std::vector<Count>(buckets));
  workers.for_ranges(lists.size(), grain, [&](Count begin, Count end) {
    Count* const sizes = next[begin / grain].data();
    for (Count b = begin; b < end; ++b) {
      for (const Edge edge : lists[b]) ++sizes[edge.u >> shift];
    }
  });
  std::vector<Count> start(buckets + 1);
  for (Count bucket = 0, total = 0; bucket < buckets; start[++bucket] = total) {
    for (auto& group : next) total += std::exchange(group[bucket], total);
  }
  std::vector<Edge> edges = large_vector<Edge>(start.back(), workers);
  workers.for_ranges(lists.size(), grain, [&](Count begin, Count end) {
    Count* const places = next[begin / grain].data();
    for (Count b = begin; b < end; ++b) {
      for (const Edge edge : std::exchange(lists[b], {})) edges[places[edge.u >> shift]++] = edge;
    }
  });
  workers.for_each(buckets, [&](Count bucket) {
    sort_bucket({edges.data() + start[bucket], edges.data() + start[bucket + 1]}, bucket << shift,
                1 << shift);
  });
  return edges;
}

// Rows `begin` to `end` against one tile of columns, which stays in the first-level cache.
struct Patch {
  Node begin;
  Node end;
  Node tile;
};

constexpr Node kRun = 64;

// In halves, which the compiler turns into vector instructions.
Count sign_bits(const std::array<std::int32_t, kRun>& values) {
  std::uint32_t low = 0;
  std::uint32_t high = 0;
#pragma GCC unroll 1
  for (int c = 0; c < 32; ++c) {
    low |= static_cast<std::uint32_t>(values[c]) >> 31 << c;
    high |= static_cast<std::uint32_t>(values[c + 32]) >> 31 << c;
  }
  return Count{high} << 32 | low;
}

template <int Terms>
void link_near(const s1::PairSetup& setup, Patch patch, std::vector<Edge>& edges) {
  const Count stride = setup.stride;
  for (Node i = patch.begin; i < patch.end; ++i) {
    std::array<float, Terms> row{};
    for (int k = 0; k < Terms; ++k) row[k] = setup.screen[k * stride + i];
    for (Node first = patch.tile; first < std::min(patch.tile + s1::kPairTile, i); first += kRun) {
      const float* const columns = setup.screen.data() + first;
      std::array<std::int32_t, kRun> shortfall;  // the bits of a float: only the sign matters
      std::int32_t any = 0;
      for (Count c = 0; c < kRun; ++c) {
        float rest = s1::kScreenFloor;
        for (int k = 0; k < Terms; ++k) rest -= row[k] * columns[k * stride + c];
        any |= shortfall[c] = std::bit_cast<std::int32_t>(rest);
      }
      if (any >= 0) continue;
      for (Count passed = sign_bits(shortfall); passed != 0; passed &= passed - 1) {
        const Node j = first + std::countr_zero(passed);
        if (j < i && setup.rule.links_near(i, j)) edges.push_back({j, i});
      }
    }
  }
}

void link_patch(const s1::PairSetup& setup, Patch patch, std::vector<Edge>& edges) {
  switch (setup.space.connection.dimension) {
    case 1: return link_near<3>(setup, patch, edges);
    case 2: return link_near<4>(setup, patch, edges);
    default: return link_near<5>(setup, patch, edges);
  }
}

EdgeLists walk_layers(const Workers& workers, const s1::LinearSetup& setup) {
  const HiddenSpace& space = setup.space;
  std::vector<s1::Site> sites = large_vector<s1::Site>(space.kappa.size(), workers);
  std::vector<Node> nodes = large_vector<Node>(sites.size(), workers);
  workers.for_ranges(sites.size(), s1::LinearSetup::kGrain, [&](Count begin, Count end) {
    auto next = setup.first_site[begin / s1::LinearSetup::kGrain];
    for (Count v = begin; v < end; ++v) {
      const Node site = next[s1::layer_rank(space.kappa[v], space.kappa0)]++;
      sites[site] = {space.angle[v], 1 / space.kappa[v]};
      nodes[site] = v;
    }
  });
  s1::LinearRule rule = setup.rule;
  rule.sites = sites.data();
  rule.nodes = nodes.data();

  constexpr Count kTasks = 2048;
  EdgeLists lists(setup.tasks / kTasks + 1);
  workers.for_ranges(setup.tasks, kTasks, [&](Count begin, Count end) {
    std::vector<Edge> found;
    const auto emit = [&](Node u, Node v) { found.push_back({std::min(u, v), std::max(u, v)}); };
    for (Count task = begin; task < end; ++task) s1::Walker(rule, task, emit).run();
    lists[begin / kTasks] = found;  // a copy has no spare capacity
  });
  return lists;
}

}  // namespace

std::vector<Edge> s1_edges(const Workers& workers, const s1::PairSetup& setup) {
  constexpr Count kRows = 128;
  const Count nodes = setup.scale.size();
  const Vectors vectors = usable_vectors();
  EdgeLists lists(nodes / kRows + 1);
  workers.for_ranges(nodes, kRows, [&](Node begin, Node end) {
    std::vector<Edge> found;
    for (Node tile = 0; tile < end; tile += s1::kPairTile)
      with_vectors(vectors, [&](auto) { link_patch(setup, {begin, end, tile}, found); });
    for (Node i = begin; i < end; ++i)
      setup.rule.link_far(i, [&](Node u, Node v) { found.push_back({u, v}); });
    lists[begin / kRows] = found;
  });
  return merged(std::move(lists), nodes, workers);
}

std::vector<Edge> s1_edges(const Workers& workers, const s1::LinearSetup& setup) {
  return merged(walk_layers(workers, setup), setup.space.kappa.size(), workers);
}

}  // namespace netfray::cpu
