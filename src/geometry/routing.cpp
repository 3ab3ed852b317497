#include "geometry/routing.hpp"

#include <algorithm>
#include <numeric>

#include "compute/routes.hpp"
#include "compute/strata.hpp"
#include "core/packing.hpp"
#include "core/portable_math.hpp"
#include "core/random.hpp"
#include "graph/components.hpp"

namespace netfray::circle {
namespace {

// The least kappa that there is lies on the rim, so a drawn network routes as its coordinates file
// does. A hub that would lie beyond the centre lies there.
std::vector<DiscPoint> disc_points(const HiddenSpace& space, std::span<const Count> nodes) {
  const double rim = static_cast<double>(space.kappa.size()) /
                     (portable::kPi * space.connection.mu * std::ranges::min(space.kappa));
  std::vector<DiscPoint> points;
  for (const Count v : nodes) {
    const double rise = std::max(rim / space.kappa[v], 1.0);
    const double turns = static_cast<double>(space.angle[v]) * 0x1p-64;
    points.push_back({rise, 0.5 / rise, (rise * rise - 1 / (rise * rise)) / 2,
                      portable::sin_pi(turns), portable::cos_pi(turns)});
  }
  return points;
}

std::vector<Node> sampled_targets(std::span<const Count> nodes, Node most, Stream stream) {
  std::vector<Node> targets(nodes.size());
  std::iota(targets.begin(), targets.end(), 0);
  if (most == 0 || most >= nodes.size()) return targets;
  std::ranges::partial_sort(targets, targets.begin() + most, {},
                            [&](Node v) { return std::pair(random_key(stream, nodes[v]), v); });
  targets.resize(most);
  return targets;
}

// The sum over all targets, of which one that was not drawn may differ by 1 for each message.
Estimate over_targets(Node nodes, const std::vector<double>& drawn) {
  if (drawn.size() == nodes) return {std::accumulate(drawn.begin(), drawn.end(), 0.0)};
  StratifiedSum sum(0);
  sum.add(nodes, drawn, {nodes - 1.0});
  return sum.estimate();
}

RouteTotals totals_of(Node nodes, std::span<const Arrivals> all) {
  Arrivals sum;
  for (const Arrivals& one : all) sum.messages += one.messages, sum.stretch += one.stretch;
  const double stretch = from_fixed(sum.stretch) / static_cast<double>(sum.messages);
  std::vector<double> arrived;
  std::vector<double> residues;
  for (const Arrivals& one : all) {
    arrived.push_back(static_cast<double>(one.messages));
    residues.push_back(from_fixed(one.stretch) - stretch * arrived.back());
  }
  const auto [messages, margin] = over_targets(nodes, arrived);
  return {{messages / ordered_pairs(nodes), margin / ordered_pairs(nodes)},
          {stretch, over_targets(nodes, residues).margin / messages},
          static_cast<Node>(all.size())};
}

}  // namespace

RouteTotals greedy_routes(const Backend& backend, const Graph& graph, const HiddenSpace& space,
                          Node targets, Stream stream, const Journal& journal) {
  constexpr Count kArcsInRound = Count{1} << 30;
  constexpr Count kFewestInRound = 256;
  const Component giant =
      largest_component(make_graph(graph.nodes, graph.edges, backend.workers), backend.workers);
  if (giant.items.empty()) return {};
  const Adjacency rows = adjacency(giant.graph);
  const std::vector<DiscPoint> points = disc_points(space, giant.items);
  const std::vector<Node> chosen = sampled_targets(giant.items, targets, stream);
  const Count in_round = std::max(kArcsInRound / rows.targets.size(), kFewestInRound);
  std::vector<Arrivals> all;
  while (all.size() < chosen.size()) {
    const auto round =
        std::span(chosen).subspan(all.size(), std::min(in_round, chosen.size() - all.size()));
    std::ranges::copy(journaled(journal, [&] { return route(backend, {&rows, points, round}); }),
                      std::back_inserter(all));
    journal.progress(static_cast<double>(all.size()) / static_cast<double>(chosen.size()));
  }
  return totals_of(rows.nodes(), all);
}

double routing_seconds(Node nodes, Count edges, Node targets) {
  return (targets > 0 ? std::min(targets, nodes) : nodes) *
         (2e-8 * nodes + 4e-9 * static_cast<double>(edges));
}

}  // namespace netfray::circle
