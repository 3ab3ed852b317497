#include "backend/paths/reach.hpp"

#include "compute/hierarchy.hpp"
#include "compute/rounds.hpp"

namespace netfray::paths {
namespace {

// find(range) gives a sum for each of the nodes, which are listed by their names.
template <class Find>
std::vector<Reach> by_name(const Backend& backend, const ReachQuestion& asked,
                           std::span<const Node> names, const Journal& journal, const Find& find) {
  std::vector<Reach> sums(asked.rows.nodes());
  Count next = 0;
  Rounds{names.size(), asked.seconds, Rounds::filling(backend, Work::weighted)}.run(
      journal,
      [&](Count begin, Count end) {
        const std::vector<Reach> all = find({static_cast<Node>(begin), static_cast<Node>(end)});
        return std::vector(all.data() + begin, all.data() + end);
      },
      [&](const std::vector<Reach>& some) {
        for (const Reach& one : some) sums[names[next++]] = one;
      });
  return sums;
}

Reaches by_searches(const Backend& backend, const ReachQuestion& asked, const Journal& journal) {
  const Shape& shape = asked.shape;
  std::vector<char> is_source(asked.rows.nodes());
  for (const Node v : shape.exact) is_source[v] = 1;
  for (const Stratum& stratum : shape.samples) {
    for (const Node v : stratum.sources) is_source[v] = 1;
  }
  Parts parts{.directed = asked.directed};
  const std::vector<Node> order =
      append_components(asked.rows, Numbering::toured, parts, is_source);
  parts.masses.assign(order.size(), 1);
  for (const Node v : order) parts.in_giant.push_back(shape.in_giant[v]);
  Reaches sums{by_name(backend, asked, order, journal, [&](NodeRange range) {
    parts.searched = range;
    return reach(backend, parts);
  })};
  if (asked.per_node) sums.each = sums.pooled;
  return sums;
}

Reaches by_sweeps(const Backend& backend, const ReachQuestion& asked, const Hierarchy& hierarchy,
                  const Journal& journal) {
  const Elimination& forest = hierarchy.forest();
  std::vector<char> in_giant;
  in_giant.reserve(forest.names.size());
  for (const Node v : forest.names) in_giant.push_back(asked.shape.in_giant[v]);
  const auto sweep = [&](bool pooled, const Journal& part) {
    return by_name(backend, asked, forest.names, part, [&](NodeRange range) {
      const std::vector<SourceRun> batches = batches_of(forest.starts, kSweptSources, {}, range);
      return reach(backend, SweptReach{hierarchy.view(), in_giant, pooled, batches});
    });
  };
  // The totals are found in the same way whatever else is asked, so that they keep their digits.
  const bool twice = asked.per_node && !asked.directed;
  Reaches sums{sweep(!asked.directed, part_of(journal, 0, twice ? 0.33 : 1))};
  if (asked.per_node) sums.each = twice ? sweep(false, part_of(journal, 0.33, 1)) : sums.pooled;
  return sums;
}

Adjacency links_of(const Adjacency& arcs, const Workers& workers) {
  std::vector<Edge> edges;
  for (Node u = 0; u < arcs.nodes(); ++u) {
    for (const Node v : arcs.neighbours(u)) edges.push_back({u, v});
  }
  return adjacency(make_graph(arcs.nodes(), std::move(edges), workers));
}

std::optional<Elimination> elimination_for(const ReachQuestion& asked, const Workers& workers) {
  const Node giant = asked.shape.weak_giant_nodes;
  if (!asked.shape.samples.empty() || giant < kLeastEliminated) return {};
  // A search takes ten nanoseconds or more for each pair, so little is lost if this is given up.
  const double effort = static_cast<double>(giant) * giant;
  return asked.directed ? eliminate(links_of(asked.rows, workers), effort, workers)
                        : eliminate(asked.rows, effort, workers);
}

}  // namespace

Reaches reach_of_sources(const Backend& backend, const ReachQuestion& asked,
                         const Journal& journal) {
  std::optional<Elimination> forest = elimination_for(asked, backend.workers);
  if (!forest) return by_searches(backend, asked, journal);
  const Hierarchy hierarchy(std::move(*forest), asked.rows, asked.rows.lengths, asked.directed,
                            backend.workers);
  return by_sweeps(backend, asked, hierarchy, journal);
}

}  // namespace netfray::paths
