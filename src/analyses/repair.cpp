#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "analyses/damage.hpp"
#include "analyses/efficiency.hpp"
#include "analyses/scenarios.hpp"
#include "compute/ties.hpp"
#include "core/random.hpp"
#include "netfray/betweenness.hpp"
#include "netfray/io.hpp"
#include "processes/methods.hpp"

namespace netfray {
namespace {

Plot repair_plot(const Values& values) {
  const std::string what = values.is("remove", "links") ? "links" : "nodes";
  return {.x = "repaired",
          .variants = {"strategy", "repair_by"},
          .words = {{"repaired", what + " repaired"}},
          .figures = {Values{
              {"title", "Repair of " + what},
              {"caption", "Each curve is named by the damage, and then by the order of repair."}}}};
}

TableSchema repair_schema() {
  return {.name = "repair",
          .keys = {"strategy", "repair_by", "repaired"},
          .texts = metric_texts({"strategy", "repair_by", "node", "source", "target"}),
          .plot = repair_plot};
}

TableSchema recovery_schema() {
  return {.name = "recovery",
          .keys = {"strategy", "repair_by"},
          .texts = {"strategy", "repair_by", kPathsColumn},
          .of_subject = true,
          .headline = true};
}

struct Repair {
  std::string method;
  std::string order_file;  // for the method order; without one, things return as they went
  Observer observer;
  Efficiency efficiency;
  double step_seconds;
  double order_share = 0;  // of the whole time
};

// Always what raises the efficiency most.
std::vector<Count> greedily(const Repair& repair, Order broken, const UnitContext& context) {
  const Graph& graph = context.host_graph();
  const Stream ties = context.seed.stream(Purpose::repair_order);
  std::vector<Count>& left = broken.items;
  std::ranges::sort(left, {}, [&](Count item) { return random_key(ties, item); });
  const auto done_with = [all = static_cast<double>(left.size())](Count rest) {
    return 1 - static_cast<double>(rest * rest) / (all * all);
  };
  std::vector<Count> order;
  while (left.size() > 1) {
    std::vector<double> values =
        Scenarios{fmt::format("repair-{}", order.size()), left.size(), repair.step_seconds}.all(
            context.stage(done_with(left.size()), done_with(left.size() - 1)),
            [&](Count i, const UnitContext& own) {
              std::vector<Count> others = left;
              others.erase(others.begin() + static_cast<long>(i));
              return repair.efficiency.of(own, without(graph, broken.links, others));
            });
    level_ties(values, context.backend.workers);
    const auto best = left.begin() + (std::ranges::max_element(values) - values.begin());
    order.push_back(*best);
    left.erase(best);
  }
  order.push_back(left.front());
  return order;
}

// An order of at least some of the intact network's items.
std::vector<Count> priorities(const Repair& repair, bool links, const UnitContext& context) {
  const Graph& graph = context.host_graph();
  const Workers& workers = context.backend.workers;
  if (repair.method == "order") {
    if (repair.order_file.empty()) return {};
    return read_order(repair.order_file,
                      {graph, context.network.names(), {}, context.network.facts()}, links);
  }
  const Count items = links ? graph.edges.size() : graph.nodes;
  if (repair.method == "random")
    return shuffled(items, context.seed.stream(Purpose::repair_order), workers);
  if (repair.method == "betweenness")
    return highest_first(
        betweenness(context.backend, graph, {links}, context.routed_journal("loads")), context.seed,
        workers);
  const std::vector<Node> degree = degrees(graph);
  std::vector<double> scores(items);
  for (Count i = 0; i < items; ++i)
    scores[i] = links ? degree[graph.edges[i].u] + degree[graph.edges[i].v] : degree[i];
  return highest_first(scores, context.seed, workers);
}

std::vector<Count> repair_order(const Repair& repair, const Order& broken,
                                const UnitContext& context, List& notes) {
  if (repair.method == "efficiency_greedy") return greedily(repair, broken, context);
  std::set<Count> left(broken.items.begin(), broken.items.end());
  std::vector<Count> order;
  const auto take = [&](std::span<const Count> items) {
    std::ranges::copy_if(items, std::back_inserter(order),
                         [&](Count item) { return left.erase(item) > 0; });
  };
  take(priorities(repair, broken.links, context));
  if (!left.empty() && !repair.order_file.empty())
    notes.push_back(
        fmt::format("the order of repair lacks {} of the damaged, which return last", left.size()));
  take(broken.items);
  return order;
}

Output run_repair(const Repair& repair, const Damage& damage, const UnitContext& context) {
  const GraphHandle& graph = context.network.graph();
  Output output{.notes = damage.notes(graph.directed())};
  const Order broken = damage.order(context.stage(0, 0));
  const std::vector<Count> order =
      repair_order(repair, broken, context.stage(0, repair.order_share), output.notes);

  // Run backwards, a repair is an attack.
  std::vector<Count> removed(order.size() + 1);
  std::iota(removed.begin(), removed.end(), 0);
  const Sequence steps = removal_sequence(graph, {broken.links, {order.rbegin(), order.rend()}},
                                          removed, context.backend.workers);
  const std::vector<Observation> seen =
      repair.observer.observe(context.stage(repair.order_share, 1), steps);
  const Metric& metric = repair.efficiency.metric();
  std::vector<double> efficiency;
  if (repair.observer.gives_exactly(metric)) {
    for (const Observation& step : seen)
      efficiency.push_back(number(metric.read(step).value).value_or(0));
  } else {
    efficiency = repair.efficiency.along(context.stage(1, 1), steps);
  }

  const Table::Row head{damage.strategy().name, repair.method};
  List columns{"strategy", "repair_by", "repaired"};
  std::ranges::copy(item_columns(broken.links), std::back_inserter(columns));
  Table curve{repair.observer.columns(columns)};
  for (Count repaired = 0; repaired <= order.size(); ++repaired) {
    Table::Row row = head;
    row.push_back(whole(repaired));
    add_item(row, context, broken.links,
             repaired > 0 ? std::optional(order[repaired - 1]) : std::nullopt);
    curve.rows.push_back(repair.observer.row(std::move(row), seen[order.size() - repaired]));
  }
  repair.observer.add_paths(curve, graph, true);
  const double intact = efficiency.front();
  const double sum = std::accumulate(efficiency.begin(), efficiency.end() - 1, 0.0);
  Table recovery{{"nodes", "edges", "strategy", "repair_by", "recovery"},
                 {{whole(graph.nodes()), whole(graph.edges()), head[0], head[1],
                   intact > 0 ? Cell(sum / intact / static_cast<double>(order.size())) : Cell()}}};
  add_paths(recovery, graph);
  output.tables = {{repair_schema(), std::move(curve)}, {recovery_schema(), std::move(recovery)}};
  return output;
}

std::vector<Task> repair_tasks(const Values& values, const Preview& preview) {
  const Outline& outline = preview.outline;
  const bool links = values.is("remove", "links");
  const double removed = values.real("removed");
  const char* const file_key = values.contains("repair_order") ? "repair_order" : "order";
  const Efficiency efficiency(outline);
  const Cost step = efficiency.cost(outline, 1);
  std::vector<Task> tasks;
  for (const Damage& damage : Damage::first_of(values, preview)) {
    for (const std::string& method : values.list("repair_by")) {
      const std::string name = damage.strategy().name + '-' + method;
      if (std::ranges::count(tasks, name, &Task::name) > 0) continue;
      Repair repair{method,
                    method == "order" && values.contains(file_key) ? values.text(file_key) : "",
                    Observer(values, outline, kCurveMetrics), efficiency, step.seconds};
      if (!repair.order_file.empty() && (preview.network || (preview.numbered && !links)))
        read_order(repair.order_file, *preview.known(), links);
      Cost cost = repair.observer.cost(outline, removed + 1);
      const double curve_seconds = cost.seconds;
      cost.add(damage.cost());
      if (method == "betweenness")
        cost.add(betweenness_cpu_seconds(outline, {links}), work_on(outline, Work::betweenness));
      if (method == "efficiency_greedy") {
        cost.add(step, removed * (removed + 1) / 2);
        cost.divisible = cost.seconds - damage.cost().seconds;
        cost.advice = R"("repair_by" betweenness or degree would find an order far sooner)";
      }
      repair.order_share = 1 - curve_seconds / cost.seconds;
      List idle = repair.observer.idle_keys();
      std::ranges::copy(damage.idle_keys(), std::back_inserter(idle));
      idle.emplace_back("repair_order");
      if (method == "order") std::erase(idle, file_key);
      const bool random =
          damage.strategy().uses_seed || method != "order" || repair.observer.sampled();
      tasks.push_back({name, random, cost, std::bind_front(run_repair, repair, damage), {}, idle});
    }
  }
  return tasks;
}

}  // namespace

AnalysisKind repair_analysis() {
  const std::vector<Parameter> parameters{
      required(list_key("by", "the strategies that do the damage", names_of(strategies()))),
      required(count_key("removed", "how many they remove", {1, 1e6})),
      with_default(list_key("repair_by", "the orders in which to put them back",
                            {"efficiency_greedy", "degree", "betweenness", "random", "order"}),
                   {"efficiency_greedy"}),
      path_key("repair_order",
               "for repair_by order: a file like that of order; without it that one, or else the "
               "order of the damage")};
  return {
      .name = "repair",
      .help = "metrics as what an attack removed is put back",
      .example = "--by betweenness_initial --removed 10",
      .parameters = joined(parameters, order_parameters(),
                           metric_parameters("compute only these; without it, those of an attack")),
      .tables = {repair_schema(), recovery_schema()},
      .tasks = repair_tasks};
}

}  // namespace netfray
