#include <fmt/format.h>

#include <algorithm>

#include "analyses/damage.hpp"
#include "analyses/halving.hpp"
#include "core/steps.hpp"
#include "core/text.hpp"
#include "netfray/error.hpp"

namespace netfray {
namespace {

// "robustness": "auto" leaves out what would cost much more than the curve itself.
constexpr Node kMostNodesRanked = 10'000'000;
constexpr Node kMostNodesAlwaysHalved = 20'000;
constexpr double kStepsToFindHalving = 20;

Plot attack_plot(const Values& values) {
  const std::string what = values.is("remove", "links") ? "links" : "nodes";
  Values figure{{"title", "Removal of " + what}};
  if (!values.contains("metrics") || std::ranges::count(values.list("metrics"), "path_length") > 0)
    figure["caption"] =
        "Path length is that of the largest component, and so falls again once the network breaks "
        "up.";
  return {.x = "fraction",
          .step = values.contains("removed") ? "removed" : "fraction",
          .words = {{"fraction", fmt::format("fraction of {} removed, p", what)}},
          .figures = {figure}};
}

TableSchema attack_schema() {
  return {.name = "attack",
          .keys = {"strategy", "fraction", "removed"},
          .texts = metric_texts({"strategy"}),
          .citation = {"Efficiency under failures and attacks",
                       "P. Crucitti, V. Latora, M. Marchiori, A. Rapisarda, Physica A 320, 622 "
                       "(2003). doi:10.1016/S0378-4371(02)01545-5"},
          .plot = attack_plot};
}

TableSchema robustness_schema() {
  return {.name = "robustness",
          .keys = {"strategy"},
          .texts = {"strategy", "order_file", kPathsColumn},
          .of_subject = true,
          .headline = true,
          .citation = {"The robustness index R",
                       "C. M. Schneider, A. A. Moreira, J. S. Andrade, S. Havlin, H. J. Herrmann, "
                       "PNAS 108, 3838 (2011). doi:10.1073/pnas.1009440108"}};
}

struct Point {
  double fraction;
  Count removed;
};

struct Attack {
  Observer observer;
  Efficiency efficiency;
  std::vector<Decimal> steps;
  bool by_fraction;
  bool every_step;  // the steps are then only an estimate
  bool ranked = false;
  bool halved = false;
  std::string_view omitted{};  // what "auto" leaves out
  double order_share = 0;      // of the whole time
};

std::vector<Point> curve_points(const Attack& attack, const GraphHandle& graph, const Order& order,
                                std::vector<std::string>& notes) {
  const Count items = order.links ? graph.edges() : graph.nodes();
  const auto point_at = [&](Count removed) {
    return Point{static_cast<double>(removed) / static_cast<double>(std::max<Count>(items, 1)),
                 removed};
  };
  std::vector<Point> points;
  for (Count k = 0; attack.every_step && k <= order.items.size(); ++k)
    points.push_back(point_at(k));
  if (attack.every_step) return points;
  for (const Decimal step : attack.steps) {
    const Point point = attack.by_fraction ? Point{step.value(), step.times(items)}
                                           : point_at(static_cast<Count>(step.value()));
    if (point.removed <= order.items.size()) {
      points.push_back(point);
      continue;
    }
    notes.push_back(
        fmt::format("the order, and so the curve, ends after {} removals", order.items.size()));
    if (points.empty() || points.back().removed < order.items.size())
      points.push_back(point_at(order.items.size()));
    break;
  }
  return points;
}

std::string order_csv(const UnitContext& context, const Order& order) {
  const std::span edges = order.links ? context.host_graph().edges : std::span<const Edge>();
  std::string csv = order.links ? "source,target\n" : "node\n";
  const auto field = [&](Node v) { return csv_field(context.network.name(v)); };
  for (const Count item : order.items) {
    const Edge ends = order.links ? edges[item] : Edge{static_cast<Node>(item), 0};
    csv += order.links ? field(ends.u) + ',' + field(ends.v) : field(ends.u);
    csv += '\n';
  }
  return csv;
}

Output run(const Attack& attack, const Damage& damage, const UnitContext& context) {
  const GraphHandle& graph = context.network.graph();
  const Workers& workers = context.backend.workers;
  const std::string& name = damage.strategy().name;
  const Order order = damage.order(context.stage(0, attack.order_share));

  Output output{.notes = attack.observer.notes(graph.directed())};
  std::ranges::copy(damage.notes(graph.directed()), std::back_inserter(output.notes));
  const bool by_paths = follows_paths(damage.strategy().work);
  if (!attack.omitted.empty())
    output.notes.push_back(fmt::format(
        R"({} not computed; "robustness": "full" (--robustness full) adds that)", attack.omitted));
  const std::vector<Point> points = curve_points(attack, graph, order, output.notes);
  std::vector<Count> removed;
  for (const Point point : points) {
    if (removed.empty() || removed.back() < point.removed) removed.push_back(point.removed);
  }
  const std::vector<Observation> seen = attack.observer.observe(
      context.stage(attack.order_share, 1), removal_sequence(graph, order, removed, workers));

  Table curve{attack.observer.columns({"strategy", "fraction", "removed"})};
  std::map<Count, double> efficiency;
  for (const Point point : points) {
    const Observation& step =
        seen[std::ranges::lower_bound(removed, point.removed) - removed.begin()];
    curve.rows.push_back(attack.observer.row({name, point.fraction, whole(point.removed)}, step));
    if (attack.observer.gives_exactly(attack.efficiency.metric()))
      efficiency[point.removed] = *number(attack.efficiency.metric().read(step).value);
  }
  attack.observer.add_paths(curve, graph, by_paths);
  // The steps are given as one of two keys, and the other may vary with the number of links.
  output.tables.emplace_back(attack_schema(), curve).keys =
      List{"strategy", attack.by_fraction ? "fraction" : "removed"};
  if (!attack.ranked) return output;

  const GraphHandle joined =
      order.links ? graph : same_components(context.backend, graph, order.items);
  const Robustness figures = robustness(joined.host(context.backend), order, workers);
  const std::string file = fmt::format("orders/{}.csv", context.file_stem);
  output.files[file] = order_csv(context, order);
  output.tables.push_back(
      {robustness_schema(),
       {{"nodes", "edges", "strategy", "robustness", "removed_to_giant_50", "removed_to_giant_10",
         "removed_to_giant_1", "removed_to_half_efficiency", "order_file"},
        {{whole(graph.nodes()), whole(graph.edges()), name, maybe(figures.index),
          maybe(figures.to_half), maybe(figures.to_tenth), maybe(figures.to_hundredth),
          attack.halved ? maybe(removals_to_half(attack.efficiency, context, order, efficiency))
                        : Cell(),
          file}}}});
  add_paths(output.tables.back().table, graph, by_paths || attack.halved);
  return output;
}

bool has_every_step(const Values& values) {
  return values.contains("removed") && values.list("removed").size() == 1 &&
         as_word(values.list("removed").front()) == "all";
}

std::vector<Decimal> attack_steps(const Values& values, const Preview& preview) {
  if (values.contains("fractions") && values.contains("removed"))
    throw InputError("\"fractions\" and \"removed\" both give the steps; give only one");
  if (values.contains("fractions")) return read_steps(values, "fractions", 1, false);
  if (!values.contains("removed"))
    return read_steps({{"steps", List{"0:1:0.01"}}}, "steps", 1, false);
  const Count links = preview.network ? preview.outline.edges : kMaxEdges;  // a model's may vary
  const Count items = values.is("remove", "links") ? links : preview.outline.nodes;
  if (has_every_step(values)) {
    const Count all = values.is("remove", "links") ? preview.outline.edges : preview.outline.nodes;
    return read_steps({{"removed", List{fmt::format("0:{}:1", std::max<Count>(all, 1))}}},
                      "removed", kMaxEdges, true);
  }
  return read_steps(values, "removed", static_cast<double>(items), true);
}

std::vector<Task> attack_tasks(const Values& values, const Preview& preview) {
  const Outline& outline = preview.outline;
  if (values.contains("order") && std::ranges::count(values.list("by"), "order") == 0)
    throw InputError(
        "\"order\" names a file, but no strategy reads it; add \"order\" to \"by\" (--by order)");
  Attack attack{.observer = Observer(values, outline, kCurveMetrics),
                .efficiency = Efficiency(outline),
                .steps = attack_steps(values, preview),
                .by_fraction = !values.contains("removed"),
                .every_step = has_every_step(values)};
  const auto steps = static_cast<double>(attack.steps.size());
  const bool full = values.is("robustness", "full");
  attack.ranked = full || (values.is("robustness", "auto") && outline.nodes <= kMostNodesRanked);
  attack.halved =
      full || (attack.ranked && (outline.nodes <= kMostNodesAlwaysHalved ||
                                 (attack.observer.gives_exactly(attack.efficiency.metric()) &&
                                  steps >= kStepsToFindHalving)));
  if (values.is("robustness", "auto") && !attack.halved)
    attack.omitted = attack.ranked ? "removed_to_half_efficiency" : "the robustness figures";

  // What is left shrinks along a curve; a long one costs about a third of as many intact networks.
  Cost curve = attack.observer.cost(outline, 1 + (steps - 1) / 3);
  if (attack.halved) {
    const Cost halving = attack.efficiency.cost(outline, kStepsOfHalving);
    if (halving.seconds > curve.seconds)
      curve.advice =
          R"(removed_to_half_efficiency is the cost; "robustness": "none" leaves it out)";
    curve.seconds += halving.seconds;
    curve.by_work.add(halving.by_work);
    curve.request.distances |= halving.request.distances;
  }
  List revisions = attack.observer.revisions();
  if (attack.halved || !values.contains("metrics")) revisions.emplace_back("over the original N");
  if (values.contains("order") && (values.contains("removed") || values.contains("fractions")))
    revisions.emplace_back("a row where the order ends");
  if (outline.weighted) revisions.emplace_back("lengths");
  const Count items = values.is("remove", "links") ? outline.edges : outline.nodes;
  curve.bytes += (attack.ranked ? 64 : 32) * items + 8 * outline.edges;

  std::vector<Task> list;
  for (const Damage& damage : Damage::all_of(values, preview)) {
    Cost cost = curve;
    cost.add(damage.cost());
    cost.bytes = curve.bytes + damage.cost().bytes;
    attack.order_share = damage.cost().seconds / cost.seconds;
    if (damage.cost().seconds > curve.seconds) cost.advice = damage.cost().advice;
    list.push_back({damage.strategy().name,
                    damage.strategy().uses_seed || attack.observer.sampled(), cost,
                    std::bind_front(run, attack, damage), revisions, attack.observer.idle_keys()});
    std::ranges::copy(damage.idle_keys(), std::back_inserter(list.back().idle_keys));
  }
  return list;
}

}  // namespace

AnalysisKind attack_analysis() {
  std::vector<Parameter> parameters{
      required(list_key("by", "the strategies", names_of(strategies()))),
      list_key("fractions",
               "the steps, as fractions removed or ranges from:to:step; 0:1:0.01 without it"),
      list_key("removed",
               "the steps, as numbers removed or ranges; or all, for a step at each removal"),
      word_key("robustness",
               "the robustness figures and the order: those that cost little, all, or none",
               {"auto", "full", "none"}, "auto")};
  return {
      .name = "attack",
      .help = "metrics as nodes or links are removed",
      .example = "--by degree_recalculated --fractions 0,0.01,0.05",
      .parameters = joined(parameters, order_parameters(),
                           metric_parameters("compute only these; without it, the efficiencies, "
                                             "path length, clustering and the largest component")),
      .tables = {attack_schema(), robustness_schema()},
      .tasks = attack_tasks};
}

}  // namespace netfray
