#include <fmt/format.h>

#include <algorithm>

#include "analyses/distributions.hpp"
#include "analyses/nulls.hpp"
#include "analyses/observe.hpp"
#include "core/refuse.hpp"
#include "netfray/scores.hpp"

namespace netfray {
namespace {

constexpr std::string_view kSmallWorldness = "small_worldness";

TableSchema measure_schema() {
  return {
      .name = "measure", .texts = metric_texts(), .of_subject = true, .plot = [](const Values&) {
        return Plot{};
      }};
}

TableSchema per_node_schema() {
  return {.name = "per_node",
          .keys = {"node"},
          .texts = {"node", kPathsColumn},
          .summarized = false,
          .of_subject = true,
          .in_report = false};
}

// By first node: 1 for the largest component, and so on.
std::vector<Node> component_numbers(const std::vector<NodeCounts>& nodes) {
  std::vector<Node> number(nodes.size());
  std::vector<Node> firsts;
  for (const NodeCounts& node : nodes) {
    if (number[node.component]++ == 0) firsts.push_back(node.component);
  }
  std::ranges::stable_sort(firsts, std::greater(), [&](Node first) { return number[first]; });
  for (Node i = 0; i < firsts.size(); ++i) number[firsts[i]] = i + 1;
  return number;
}

Table node_table(const HeldNetwork& network, const Observation& seen) {
  Table table{{"node", "degree", "clustering", "triangles", "local_efficiency",
               "mean_inverse_distance", "component"}};
  if (seen.weighted) {
    table.columns.insert(
        table.columns.end(),
        {"weighted_local_efficiency", "weighted_mean_inverse_distance", "weighted_clustering"});
  }
  const StepCounts& counts = seen.counts;
  if (counts.directed) table.columns.insert(table.columns.end(), {"in_degree", "out_degree"});
  const std::vector<Node> component = component_numbers(counts.per_node);
  for (Node v = 0; v < counts.per_node.size(); ++v) {
    const NodeCounts& node = counts.per_node[v];
    const DirectedNode* arcs = counts.directed ? &counts.arcs.per_node[v] : nullptr;
    const double pairs =
        std::max(ordered_pairs(arcs != nullptr ? arcs->neighbours : node.degree), 1.0);
    Table::Row& row = table.rows.emplace_back(Table::Row{
        network.name(v), whole(node.degree),
        arcs != nullptr ? arcs->clustering : 2 * static_cast<double>(node.triangles) / pairs,
        whole(node.triangles), from_fixed(node.neighbour_closeness) / pairs,
        from_fixed(node.closeness) / std::max<Node>(counts.nodes - 1, 1),
        whole(component[node.component])});
    if (seen.weighted)
      row.insert(row.end(), {seen.weighted->node_local[v], seen.weighted->node_global[v],
                             seen.weighted->node_clustering[v]});
    if (arcs != nullptr)
      row.insert(row.end(), {whole(arcs->in_degree), whole(node.degree - arcs->in_degree)});
  }
  return table;
}

void add_score(Output& output, const Score& score, const UnitContext& context) {
  Table& nodes = output.tables.back().table;
  if (nodes.find(score.name)) return;
  const Journal journal = context.routed_journal(nodes.columns.emplace_back(score.name));
  const auto values =
      score({context.host_graph(), context.backend, false, defaults(score.parameters), journal});
  for (Node v = 0; v < values.size(); ++v) nodes.rows[v].emplace_back(values[v]);
}

Output measure_network(const Observer& observer, const std::vector<const Score*>& scored,
                       bool on_circle, const UnitContext& context) {
  const Observation seen = std::move(observer.observe(context, {}).front());
  Output output{{{measure_schema(), {observer.columns({}), {observer.row({}, seen)}}},
                 {degrees_schema(),
                  degree_table(context.network, seen.counts, observer.counts_triangles())}}};
  const GraphHandle& graph = context.network.graph();
  observer.add_paths(output.tables.front().table, graph);
  output.notes = observer.notes(graph.directed());
  if (on_circle && context.network.hidden())
    output.tables.emplace_back(link_lengths_schema(), link_length_table(context));
  if (seen.counts.per_node.empty()) return output;
  output.tables.emplace_back(per_node_schema(), node_table(context.network, seen));
  for (const Score* score : scored) add_score(output, *score, context);
  add_paths(output.tables.back().table, graph);
  return output;
}

void compare_with_nulls(Task& task, Count copies, const Outline& outline) {
  Nulls nulls{copies, task.cost.seconds + 3e-7 * static_cast<double>(outline.edges), {}};
  for (const Metric& metric : metrics()) nulls.columns["measure"].emplace_back(metric.name);
  List& of_nodes = nulls.columns["per_node"] = {"clustering",
                                                "triangles",
                                                "local_efficiency",
                                                "mean_inverse_distance",
                                                "weighted_local_efficiency",
                                                "weighted_mean_inverse_distance",
                                                "weighted_clustering"};
  for (const Score& score : scores()) {
    if (score.name != "degree") of_nodes.emplace_back(score.name);
  }
  const Cost one = task.cost;
  task.cost.add(one, static_cast<double>(copies));
  task.cost.divisible = task.cost.seconds = nulls.seconds * static_cast<double>(copies + 1);
  task.cost.bytes = 3 * one.bytes + 64 * outline.edges;
  task.cost.advice = R"(fewer "nulls" (--nulls) or "metrics" (--metrics) would shorten it)";
  task.random = true;
  task.run = std::bind_front(&Nulls::compare, nulls, task.run);
}

// Small-worldness stands for the two metrics that it is made of.
Values with_its_parts(Values values) {
  if (!values.contains("metrics") ||
      std::ranges::count(values.list("metrics"), kSmallWorldness) == 0)
    return values;
  if (!values.contains("nulls"))
    throw InputError(
        R"(small_worldness compares with randomized copies; add "nulls" (--nulls 20))");
  List& names = std::get<List>(values["metrics"]);
  names.insert(names.end(), {"clustering", "path_length"});
  return values;
}

std::vector<Task> measure_tasks(const Values& given, const Preview& preview) {
  const Values values = with_its_parts(given);
  const Outline& outline = preview.outline;
  const bool per_node = values.flag("per_node");
  const Observer observer(values, outline, names_of(metrics()),
                          {.degrees = true, .per_node = per_node});
  Cost cost = observer.cost(outline, 1);
  if (per_node) cost.bytes += 32 * sizeof(Cell) * outline.nodes;
  std::vector<const Score*> scored;
  if (per_node && outline.weighted) scored.push_back(&find_score("strength"));
  for (const Score& score : scores()) {
    if (!values.contains("metrics") || std::ranges::count(values.list("metrics"), score.name) == 0)
      continue;
    if (!per_node)
      refuse(R"({} is a value of each node; add "per_node" (--per-node FILE))", score.name);
    require(score.need, outline, fmt::format("the score {}", score.name));
    cost.add(score.seconds(defaults(score.parameters), outline), work_on(outline, score.work));
    scored.push_back(&score);
  }
  Task task{"measure",
            observer.sampled(),
            cost,
            std::bind_front(measure_network, observer, scored, outline.on_circle),
            observer.revisions(),
            observer.idle_keys()};
  if (!values.contains("metrics")) task.revisions.emplace_back("tail exponent");
  if (outline.weighted) task.revisions.emplace_back("lengths");
  if (values.contains("nulls")) compare_with_nulls(task, values.count("nulls"), outline);
  return {task};
}

}  // namespace

AnalysisKind measure_analysis() {
  std::vector<std::string_view> other_names = names_of(scores());
  other_names.push_back(kSmallWorldness);
  return {.name = "measure",
          .help = "the metrics of the whole network",
          .example = "--json",
          .parameters = joined(
              metric_parameters(
                  "compute only these; all without it. A score adds a column to each node's values",
                  other_names),
              std::array{flag_key("per_node", "also give each node's own values", false),
                         count_key("nulls",
                                   "compare each value with its mean over so many copies, "
                                   "randomized with every degree kept",
                                   {1, 1e6})}),
          .tables = {measure_schema(), degrees_schema(), link_lengths_schema(), per_node_schema()},
          .tasks = measure_tasks};
}

}  // namespace netfray
