#include "analyses/observe.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "analyses/in_parts.hpp"
#include "geometry/routing.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/error.hpp"

namespace netfray {

namespace {

// Where "error" starts. Fewer would make the spread that decides when to stop unreliable.
constexpr Node kFirstSample = 256;

std::vector<Need> needs_of(const Metric& metric) {
  if (metric.basis == Basis::straight_lines) return {Need::weights, Need::positions};
  if (metric.basis == Basis::routes) return {Need::circle};
  return {metric.basis == Basis::trips ? Need::demand
          : metric.weighted()          ? Need::weights
                                       : Need::nothing};
}

std::vector<const Metric*> chosen_metrics(const Values& values, const Outline& outline,
                                          std::span<const std::string_view> usual) {
  std::vector<const Metric*> chosen;
  if (!values.contains("metrics")) {
    // Other lengths may not be in the unit of the positions, and no sample shortens the sum.
    const bool straight =
        outline.straight_links && !values.contains("sources") && !values.contains("error");
    for (const Metric& metric : metrics()) {
      const bool applies = meets(needs_of(metric).front(), outline) &&
                           (straight || metric.basis != Basis::straight_lines) &&
                           (outline.mapped || metric.basis != Basis::routes) &&
                           (outline.directed || metric.directions != Metric::Directions::tells_of);
      if (applies && std::ranges::count(usual, metric.name) > 0) chosen.push_back(&metric);
    }
    return chosen;
  }
  for (const std::string& name : values.list("metrics")) {
    const auto metric = std::ranges::find(metrics(), name, &Metric::name);
    if (metric == metrics().end() || std::ranges::count(chosen, &*metric) > 0) continue;
    for (const Need need : needs_of(*metric)) require(need, outline, "the metric " + name);
    chosen.push_back(&*metric);
  }
  return chosen;
}

bool is_diameter(const Metric& metric) { return metric.name.ends_with("diameter"); }

// Doubles the sample of each step until it is precise enough, as it is at last when it is whole.
// search(sequence, sources) gives a result for each step, and take(observation, result) keeps it.
void refine(const Sequence& sequence, std::vector<Observation>& seen, const auto& is_precise,
            const auto& search, const auto& take) {
  for (Node sources = 2 * kFirstSample;; sources *= 2) {
    std::vector<Step> vague;
    for (Step step = 0; step < sequence.steps; ++step) {
      if (!is_precise(seen[step])) vague.push_back(step);
    }
    if (vague.empty()) return;
    auto again = search(only_steps(sequence, vague), sources);
    for (std::size_t i = 0; i < vague.size(); ++i) take(seen[vague[i]], again[i]);
  }
}

void take_hops(Observation& seen, StepCounts& again) {
  seen.counts.giant_pairs = std::move(again.giant_pairs);
  seen.counts.other_pairs = std::move(again.other_pairs);
  seen.counts.samples = std::move(again.samples);
  seen.counts.arcs.exact = again.arcs.exact;
}

void take_lengths(Observation& seen, WeightedEfficiency& again) {
  again.local = seen.weighted->local;
  again.clustering = seen.weighted->clustering;
  seen.weighted = std::move(again);
}

}  // namespace

std::vector<Parameter> metric_parameters(std::string_view metrics_help,
                                         const std::vector<std::string_view>& other_names) {
  std::vector<std::string_view> names = names_of(metrics());
  names.insert(names.end(), {"nodes", "edges"});
  names.insert(names.end(), other_names.begin(), other_names.end());
  return {
      list_key("metrics", metrics_help, names),
      count_key("sources", "estimate distances from this many sources in each component",
                {2, kMaxNodes}),
      real_key("error", "sample sources until the 95% intervals have this relative half-width",
               {0, 1, true}),
      word_key("local_form",
               "how weights enter local efficiency: through distances alone, or as in the Brain "
               "Connectivity Toolbox",
               {"raw", "bct", "bct_original"}, "raw")};
}

Observer::Observer(const Values& values, const Outline& outline,
                   std::span<const std::string_view> usual, Request also)
    : metrics_(chosen_metrics(values, outline, usual)), request_(std::move(also)) {
  const auto rests_on = [&](Basis basis) {
    return std::ranges::count(metrics_, basis, &Metric::basis) > 0;
  };
  request_.neighbourhoods |= rests_on(Basis::neighbourhoods) || request_.per_node;
  request_.triangles |= rests_on(Basis::triangles) || request_.neighbourhoods;
  request_.degrees |= rests_on(Basis::degrees);
  request_.components |= rests_on(Basis::components);
  request_.distances |= rests_on(Basis::distances) || request_.per_node;
  weighted_.per_node = request_.per_node && outline.weighted;
  trips_ = rests_on(Basis::trips);
  routes_ = rests_on(Basis::routes);
  straight_lines_ = rests_on(Basis::straight_lines);
  weighted_.global = rests_on(Basis::weighted_distances) || straight_lines_ || weighted_.per_node;
  weighted_.local = rests_on(Basis::weighted_neighbourhoods) || weighted_.per_node;
  weighted_.clustering = rests_on(Basis::weighted_triangles) || weighted_.per_node;
  if (values.is("local_form", "bct")) weighted_.local_form = LocalForm::bct;
  if (values.is("local_form", "bct_original")) weighted_.local_form = LocalForm::bct_original;

  if (!values.contains("sources") && !values.contains("error")) return;
  if (values.contains("sources") && values.contains("error"))
    throw InputError("\"sources\" and \"error\" both set the size of the sample; give only one");
  if (request_.per_node)
    throw InputError(
        "\"per_node\" needs every node as a source; leave out \"sources\" and \"error\"");
  if (straight_lines_)
    throw InputError(R"(efficiency_ratio has no estimate; leave out "sources" and "error")");
  error_ = values.contains("error") ? values.real("error") : 0;
  const Node sources = error_ > 0 ? kFirstSample : static_cast<Node>(values.count("sources"));
  if (request_.distances) request_.sources = sources;
  request_.degrees |= request_.distances;  // an interval allows for the largest hub
  if (weighted_.global) weighted_.sources = sources;
  if (routes_) targets_ = sources;
}

bool Observer::gives_exactly(const Metric& metric) const {
  if (metric.basis == Basis::trips) return trips_;
  return !sampled() && (metric.weighted() ? weighted_.global : request_.distances);
}

List Observer::revisions() const {
  return sampled() ? List{"intervals allow for missed nodes"} : List();
}

List Observer::idle_keys() const {
  List keys;
  if (!weighted_.local) keys.emplace_back("local_form");
  if (!sampled()) keys.insert(keys.end(), {"sources", "error"});
  return keys;
}

List Observer::notes(bool directed) const {
  std::vector<std::string_view> names;
  for (const Metric* metric : metrics_) {
    if (metric->directions == Metric::Directions::ignores) names.push_back(metric->name);
  }
  if (!directed || names.empty()) return {};
  return {fmt::format("directions ignored for {}", fmt::join(names, ", "))};
}

void Observer::add_paths(Table& table, const GraphHandle& graph, bool by_order) const {
  if (by_order || trips_) return netfray::add_paths(table, graph);
  netfray::add_paths(table, graph.directed(), weighs());
}

Cost Observer::cost(const Outline& outline, double steps) const {
  Cost cost{.request = request_, .bytes = 2 * sizeof(Step) * outline.nodes};
  WeightedRequest weighted = weighted_;
  Node targets = targets_;
  if (error_ > 0 &&
      sampled()) {  // sources usually differ by a tenth, and each doubling starts afresh
    const double needed = 2 * (0.2 / error_) * (0.2 / error_);
    cost.request.sources = weighted.sources = targets =
        static_cast<Node>(std::clamp<double>(needed, kFirstSample, kMaxNodes));
  }
  // Triangles are listed once for all steps.
  const Request each_step{
      .degrees = true, .distances = request_.distances, .sources = cost.request.sources};
  const double counting = count_cpu_seconds(outline, cost.request) +
                          (steps - 1) * count_cpu_seconds(outline, each_step);
  const double weighing = weighs() ? steps * weighted_cpu_seconds(outline, weighted) : 0;
  cost.add(counting, work_of(request_));
  cost.add(weighing, Work::weighted);
  cost.divisible = (request_.distances ? counting : 0) + (steps > 1 ? weighing : 0);
  if (straight_lines_) cost.add(1e-8 * outline.nodes * outline.nodes, Work::weighted);
  if (trips_) cost.add(steps * betweenness_cpu_seconds(outline), Work::trees);
  if (routes_)
    cost.add(steps * circle::routing_seconds(outline.nodes, outline.edges, targets),
             Work::weighted);
  if (weighing > counting && (weighted_.local || weighted_.clustering) &&
      (sampled() || !weighted_.global)) {
    cost.advice =
        "weighted local efficiency and clustering are always exact; \"metrics\" (--metrics) can "
        "leave them out";
  } else if ((request_.distances || weighted_.global || routes_) && !sampled() &&
             !request_.per_node) {
    cost.advice =
        "\"sources\" (--sources 1024) or \"error\" (--error 0.01) would estimate distances far "
        "sooner";
  } else if (sampled()) {
    cost.advice = "fewer \"sources\" (--sources) or a larger \"error\" (--error) would shorten it";
  }
  return cost;
}

bool Observer::precise_enough(const Observation& seen, Basis basis) const {
  return std::ranges::all_of(metrics_, [&](const Metric* metric) {
    if (metric->basis != basis || is_diameter(*metric)) return true;
    const bool of_giant = metric->name.ends_with("path_length");
    const auto [value, margin] =
        basis == Basis::routes
            ? (metric->name == "greedy_success" ? seen.routes.success : seen.routes.stretch)
        : !metric->weighted() ? (of_giant ? giant_distances : total_closeness)(seen.counts)
        : of_giant            ? seen.weighted->path_length
                              : Estimate{seen.weighted->global, seen.weighted->global_margin};
    return margin <= error_ * value;
  });
}

std::vector<Observation> Observer::observe(const UnitContext& context,
                                           const Sequence& sequence) const {
  if (sequence.steps == 0) return {};
  std::vector<Observation> seen;
  for (StepCounts& step : count_steps(context, sequence, request_))
    seen.push_back({context.network.graph().nodes(), std::move(step)});
  if (weighs()) {
    std::vector<WeightedEfficiency> weighted = weigh_steps(context, sequence, weighted_);
    for (Step step = 0; step < sequence.steps; ++step)
      seen[step].weighted = std::move(weighted[step]);
  }
  if (trips_) {
    for (Step step = 0; const TripTotals& trips : trip_steps(context, sequence))
      seen[step++].trips = trips;
  }
  if (straight_lines_) {
    for (Step step = 0; const double sum : straight_steps(context, sequence))
      seen[step++].straight_closeness = sum;
  }
  if (routes_) {
    for (Step step = 0; const RouteTotals& routes : route_steps(context, sequence, targets_))
      seen[step++].routes = routes;
  }
  if (error_ == 0) return seen;
  refine(
      sequence, seen,
      [&](const Observation& step) { return precise_enough(step, Basis::distances); },
      [&](const Sequence& steps, Node sources) {
        return count_steps(context, steps, {.distances = true, .sources = sources});
      },
      take_hops);
  refine(
      sequence, seen,
      [&](const Observation& step) { return precise_enough(step, Basis::weighted_distances); },
      [&](const Sequence& steps, Node sources) {
        return weigh_steps(context, steps, {.local = false, .sources = sources});
      },
      take_lengths);
  refine(
      sequence, seen, [&](const Observation& step) { return precise_enough(step, Basis::routes); },
      [&](const Sequence& steps, Node targets) { return route_steps(context, steps, targets); },
      [](Observation& step, const RouteTotals& again) { step.routes = again; });
  return seen;
}

bool Observer::is_estimated(const Metric& metric) const {
  return sampled() && (metric.basis == Basis::distances ||
                       metric.basis == Basis::weighted_distances || metric.basis == Basis::routes);
}

std::vector<std::string> Observer::columns(std::vector<std::string> first) const {
  first.insert(first.begin(), {"nodes", "edges"});
  for (const Metric* metric : metrics_) {
    const std::string name(metric->name);
    first.push_back(name);
    if (!is_estimated(*metric)) continue;
    first.insert(first.end(), {name + "_low", name + "_high"});
    if (is_diameter(*metric)) first.push_back(name + "_is");
  }
  return first;
}

Table::Row Observer::row(Table::Row first, const Observation& seen) const {
  first.insert(first.begin(), {whole(seen.counts.nodes), whole(seen.counts.edges)});
  for (const Metric* metric : metrics_) {
    const Reading reading = metric->read(seen);
    first.push_back(reading.value);
    if (!is_estimated(*metric)) continue;
    first.insert(first.end(), {reading.low, reading.high});
    if (!is_diameter(*metric)) continue;
    const bool bound =
        metric->weighted() ? seen.weighted->giant_sampled : giant_sample(seen.counts) != nullptr;
    first.emplace_back(bound ? "lower bound" : "exact");
  }
  return first;
}

}  // namespace netfray
