#include <algorithm>
#include <map>

#include "analyses/observe.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

Table degree_table(const HeldNetwork& network, const StepCounts& counts, bool with_triangles) {
  Table table{{"degree", "count", "probability", "clustering", "neighbour_degree"}};
  const bool with_theory = network.hidden() && network.facts().contains("gamma");
  if (with_theory) table.columns.emplace_back("probability_theory");
  for (const DegreeClass& nodes : counts.degrees) {
    const auto stubs = static_cast<double>(Count{nodes.nodes} * nodes.degree);
    Table::Row& row = table.rows.emplace_back(Table::Row{
        whole(nodes.degree), whole(nodes.nodes), static_cast<double>(nodes.nodes) / counts.nodes,
        with_triangles ? Cell(summed_clustering(nodes) / nodes.nodes) : Cell(),
        stubs > 0 ? Cell(static_cast<double>(nodes.neighbour_degrees) / stubs) : Cell()});
    if (with_theory) {
      row.emplace_back(s1_degree_probability(network.facts().real("gamma"),
                                             network.facts().real("mean_degree"), nodes.degree));
    }
  }
  return table;
}

Table link_length_table(const UnitContext& context) {
  Table table{{"from", "to", "links", "links_expected"}};
  for (const LinkLengthBin& bin : link_lengths(context.network, context.backend))
    table.rows.push_back({bin.from, bin.to, whole(bin.links), bin.expected});
  return table;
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
    table.columns.insert(table.columns.end(),
                         {"weighted_local_efficiency", "weighted_mean_inverse_distance"});
  }
  const std::vector<NodeCounts>& nodes = seen.counts.per_node;
  const std::vector<Node> component = component_numbers(nodes);
  for (Node v = 0; v < nodes.size(); ++v) {
    const NodeCounts& node = nodes[v];
    const double pairs = std::max(ordered_pairs(node.degree), 1.0);
    Table::Row& row = table.rows.emplace_back(Table::Row{
        network.name(v), whole(node.degree), 2 * static_cast<double>(node.triangles) / pairs,
        whole(node.triangles), from_fixed(node.neighbour_closeness) / pairs,
        from_fixed(node.closeness) / std::max<Node>(seen.counts.nodes - 1, 1),
        whole(component[node.component])});
    if (seen.weighted)
      row.insert(row.end(), {seen.weighted->node_local[v], seen.weighted->node_global[v]});
  }
  return table;
}

Output measure(const Observer& observer, bool on_circle, const UnitContext& context) {
  const Observation seen = std::move(observer.observe(context, {}).front());
  Output output{
      {{"measure", {observer.columns({}), {observer.row({}, seen)}}, List{}},
       {"degrees", degree_table(context.network, seen.counts, observer.counts_triangles())}}};
  if (on_circle)
    output.tables.push_back({"link_lengths", link_length_table(context), List{"from", "to"}});
  if (!seen.counts.per_node.empty())
    output.tables.push_back({"per_node", node_table(context.network, seen)});
  return output;
}

std::vector<Task> measure_tasks(const Values& values, const Preview& preview) {
  const Observer observer(values, preview.outline, names_of(metrics()),
                          {.degrees = true, .per_node = values.flag("per_node")});
  Cost cost = observer.cost(preview.outline, 1);
  if (values.flag("per_node")) cost.bytes += 32 * sizeof(Cell) * preview.outline.nodes;
  return {{"measure", observer.sampled(), cost,
           std::bind_front(measure, observer, preview.outline.on_circle)}};
}

}  // namespace

AnalysisKind measure_analysis() {
  std::vector<Parameter> parameters = metric_parameters("compute only these; all without it");
  parameters.push_back({.key = "per_node",
                        .kind = Kind::flag,
                        .help = "also give each node's own values",
                        .fallback = false});
  return {"measure", "the metrics and degree distribution of the whole network", parameters,
          measure_tasks};
}

}  // namespace netfray
