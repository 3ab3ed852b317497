#include "backend/paths/length_unit.hpp"
#include "backend/paths/trees.hpp"
#include "netfray/weighted.hpp"

namespace netfray {

TripTotals follow_trips(const Backend& backend, const Graph& graph, const Journal& journal) {
  using namespace paths;
  check_graph(graph);
  const Outline outline = outline_of(graph);
  require(Need::demand, outline, "following trips");
  const LengthUnit unit(graph);
  const TreeRows rows(graph, unit.lengths(graph));
  TreeGraph view = rows.view(TreeSum::trips, false);
  view.items = kTripSums;
  const std::vector<double> sums = sum_trees(backend, rows, view, all_sources(graph),
                                             tree_betweenness_seconds(outline, 0), journal);
  const double served = sums[kTripsServed];
  return {unit.efficiency(sums[kTripCloseness] / graph.demand->total()),
          served / (served + sums[kTripsLost]),
          served > 0 ? unit.distance(sums[kTripDistances] / served) : 0};
}

}  // namespace netfray
