#include "cpu/counting/timeline.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace netfray::cpu::counting {

Timeline::Timeline(const Job& job, const Workers& workers)
    : workers_(workers),
      graph_(*job.graph.on_host()),
      sequence_(job.sequence),
      ends_(Count{steps()} + 1) {
  const std::vector<Edge>& all = graph_.edges;
  if (sequence_.node_life.empty() && sequence_.edge_life.empty()) {
    std::fill_n(ends_.begin(), steps(), all.size());
    return;
  }
  std::vector<Step> lives = sequence_.edge_life;
  lives.resize(all.size(), steps());
  std::vector<Count> next(ends_.size());
  for (Count e = 0; e < all.size(); ++e) {
    poll_stop(workers, e);
    ++next[lives[e] = std::min({lives[e], life(all[e].u), life(all[e].v)})];
  }
  std::exclusive_scan(next.rbegin(), next.rend(), ends_.rbegin(), Count{0});
  next = ends_;
  sorted_.resize(ends_[0]);
  for (Count e = 0; e < all.size(); ++e)
    if (lives[e] != 0) sorted_[next[lives[e]]++] = all[e];
}

Adjacency Timeline::adjacency(Step step) const {
  // Counts start two places up, so that filling the rows leaves each offset where it belongs.
  std::vector<Count> offsets(Count{nodes()} + 2);
  for_edges(step, [&](Node u, Node v) { ++offsets[u + 2], ++offsets[v + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Node> targets(offsets.back());
  for_edges(step, [&](Node u, Node v) {
    targets[offsets[u + 1]++] = v;
    targets[offsets[v + 1]++] = u;
  });
  offsets.pop_back();
  return {std::move(offsets), std::move(targets)};
}

void count_sizes(const Timeline& timeline, std::span<StepCounts> steps) {
  for (Node v = 0; v < timeline.nodes(); ++v)
    if (timeline.life(v) != 0) ++steps[timeline.life(v) - 1].nodes;
  Node nodes = 0;
  for (Step step = steps.size(); step-- > 0;) {
    steps[step].nodes = nodes += steps[step].nodes;
    steps[step].edges = timeline.edges(step).size();
  }
}

// Runs the sequence backwards, joining sets (Newman and Ziff 2000). A set's root is its smallest
// node.
void count_components(const Timeline& timeline, const Workers& workers,
                      std::span<StepCounts> steps) {
  std::vector<Node> parents(timeline.nodes()), sizes(timeline.nodes(), 1);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](Node v) {
    while (parents[v] != v) v = parents[v] = parents[parents[v]];
    return v;
  };
  std::vector<Node> smallest_of_life(steps.size() + 1, kMaxNodes);
  for (Node v = timeline.nodes(); v-- > 0;) smallest_of_life[timeline.life(v)] = v;

  Count edges = 0;
  Node joins = 0;
  Node giant_nodes = 0;
  Node giant = 0;
  const auto offer = [&](Node first, Node nodes) {
    if (nodes < giant_nodes || (nodes == giant_nodes && first > giant)) return;
    giant_nodes = nodes;
    giant = first;
  };
  for (Step life = steps.size(); life > 0; --life) {
    if (smallest_of_life[life] != kMaxNodes) offer(smallest_of_life[life], 1);
    for (const auto [u, v] : timeline.edges_of_life(life)) {
      poll_stop(workers, edges++);
      const auto [low, high] = std::minmax({root(u), root(v)});
      if (low == high) continue;
      parents[high] = low;
      offer(low, sizes[low] += sizes[high]);
      ++joins;
    }
    StepCounts& counts = steps[life - 1];
    counts.components = counts.nodes - joins;
    counts.giant_nodes = giant_nodes;
    counts.giant_first_node = giant;
  }
}

void count_degrees(const Timeline& timeline, Step step, StepCounts& counts) {
  std::vector<Node> degree(timeline.nodes());
  timeline.for_edges(step, [&](Node u, Node v) { ++degree[u], ++degree[v]; });
  const Node highest = degree.empty() ? 0 : std::ranges::max(degree);
  std::vector<Node> nodes(highest + 1);
  std::vector<Count> neighbour_degrees(highest + 1);
  for (const Node k : degree) ++nodes[k];
  nodes[0] -= timeline.nodes() - counts.nodes;
  timeline.for_edges(step, [&](Node u, Node v) {
    neighbour_degrees[degree[u]] += degree[v];
    neighbour_degrees[degree[v]] += degree[u];
  });
  for (Node k = 0; k <= highest; ++k)
    if (nodes[k] != 0) counts.degrees.push_back({k, nodes[k], neighbour_degrees[k]});
  for (Node v = 0; v < counts.per_node.size(); ++v)
    if (step < timeline.life(v)) counts.per_node[v] = {.degree = degree[v], .component = v};
}

}  // namespace netfray::cpu::counting
