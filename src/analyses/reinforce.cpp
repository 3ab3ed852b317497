#include <fmt/format.h>

#include "analyses/efficiency.hpp"
#include "core/refuse.hpp"
#include "io/node_lookup.hpp"
#include "processes/reinforcement.hpp"

namespace netfray {
namespace {

constexpr double kLongestLinkSearch = 90 * 86'400;  // seconds on one thread
constexpr const char* kNarrowing =
    R"("candidate_links" (--candidate-links FILE) or "max_length" (--max-length) narrows the search)";

Plot reinforce_plot(const Values& /*analysis*/) {
  return {.x = "added",
          .y = {"efficiency_gain", "efficiency"},
          .words = {{"added", "links added"}, {"efficiency_gain", "gain with this link"}},
          .figures = {Values{
              {"title", "Reinforcement"},
              {"caption",
               "Each link is the one that raises efficiency most, given those before it."}}}};
}

TableSchema reinforce_schema() {
  return {.name = "reinforce",
          .keys = {"added"},
          .texts = {"source", "target", kPathsColumn},
          .plot = reinforce_plot};
}

Output reinforce(const Values& values, const Efficiency& efficiency, const UnitContext& context) {
  Network network = context.network.about();
  Graph& graph = network.graph = context.host_graph();
  const Candidates candidates(values, network);
  Table table{{"added", "source", "target", "efficiency_gain", "efficiency"}};
  if (graph.weighted()) table.columns.emplace_back("weight");
  Output output{.notes = candidates.notes()};
  double now = efficiency.of(context.stage(0, 0));
  const Journal chosen = context.checkpoints.journal("links");
  const double wanted = values.real("add");
  for (Count added = 0; added < values.count("add"); ++added) {
    const auto [link, gain] = journaled(chosen, [&] {
      const UnitContext stage = context.stage(added / wanted, (added + 1) / wanted);
      return best_new_link(context.backend, graph, candidates, context.seed,
                           stage.routed_journal(fmt::format("link-{}", added)));
    });
    if (gain == 0) {
      output.notes.push_back(
          fmt::format("links added: {}, as no further candidate raises the efficiency", added));
      break;
    }
    add_link(graph, link);
    table.rows.push_back({whole(added + 1), network.name(link.ends.u), network.name(link.ends.v),
                          gain, now += gain});
    if (graph.weighted()) table.rows.back().emplace_back(link.weight);
  }
  add_paths(table, context.network.graph());
  output.tables = {{reinforce_schema(), std::move(table)}};
  return output;
}

void write_reinforced(Network network, const Output& output, const std::filesystem::path& file) {
  const io::Input names;
  const io::NodeLookup nodes(names, network);
  for (const RowView& row : rows_of(output.tables.front().table)) {
    const auto end = [&](const char* column) { return nodes.find_exact(row.text(column)).value(); };
    add_link(network.graph, {{end("source"), end("target")}, row.real("weight").value_or(0)});
  }
  write_network(network, file);
}

std::vector<Task> reinforce_tasks(const Values& values, const Preview& preview) {
  const Outline& outline = preview.outline;
  const std::shared_ptr<const Network> known = preview.known();
  if (!preview.network && !preview.numbered && values.contains("candidate_links"))
    throw InputError(R"("candidate_links" needs the network's names; draw it with generate first)");
  const Candidates candidates(values, *known);
  const double count = candidates.count(known->graph);
  const auto [seconds, work, bytes] = link_search_cost(outline, candidates.all(), count);
  if (seconds > kLongestLinkSearch) {
    refuse(
        "finding the best of about {:.2g} new links would take one core about {}, past the limit "
        "of {}; {}",
        count, duration_text(seconds), duration_text(kLongestLinkSearch), kNarrowing);
  }
  const Efficiency efficiency(outline);
  Cost cost = efficiency.cost(outline, 1);
  cost.add(seconds * values.real("add"), work);
  cost.divisible = 0;
  cost.bytes += bytes + 64 * outline.edges;
  cost.advice = cost.memory_advice = kNarrowing;
  return {{.name = "reinforce",
           .random = true,
           .cost = cost,
           .run = std::bind_front(reinforce, values, efficiency),
           .write = write_reinforced}};
}

}  // namespace

AnalysisKind reinforce_analysis() {
  return {
      .name = "reinforce",
      .help = "the new links that raise efficiency most",
      .example = "--add 5",
      .parameters =
          {count_key("add", "how many links, one after another", {1, 1e6}, 1),
           path_key(
               "candidate_links",
               "choose among these: two nodes a line, and with weights perhaps a third column"),
           real_key("max_length",
                    "choose among the links up to this distance, by the nodes' positions; in km on "
                    "the globe",
                    {.min = 0, .above_min = true}),
           output_key("save", "write the reinforced network to this file", OutputKind::network)},
      .tables = {reinforce_schema()},
      .tasks = reinforce_tasks};
}

}  // namespace netfray
