#include <algorithm>

#include "analyses/twins.hpp"
#include "core/refuse.hpp"
#include "geometry/embedding.hpp"
#include "geometry/held_out.hpp"
#include "geometry/routing.hpp"
#include "geometry/temperature.hpp"
#include "graph/components.hpp"
#include "netfray/s1.hpp"

namespace netfray {
namespace {

// Routing to every target is quadratic, so past this size it is sampled.
constexpr Node kMostNodesAllRouted = 20'000;
constexpr Node kTargetsSampled = 1000;

TableSchema embed_schema() {
  return {.name = "embed",
          .citation = {"Embedding",
                       "The model and its fit follow G. García-Pérez, A. Allard, M. Á. Serrano, M. "
                       "Boguñá, New J. Phys. 21, 123033 (2019), doi:10.1088/1367-2630/ab57d2, and "
                       "the sums T. Bläsius, T. Friedrich, A. Krohmer, S. Laue, ESA 2016, "
                       "doi:10.4230/LIPIcs.ESA.2016.16."}};
}

TableSchema list_schema(std::string name, const List& names) {
  return {.name = std::move(name),
          .keys = names,
          .texts = names,
          .summarized = false,
          .in_report = false};
}

TableSchema coordinates_schema() { return list_schema("coordinates", {"node"}); }
TableSchema held_out_schema() { return list_schema("held_out", {"source", "target"}); }

Node routed_targets(const Values& values, Node nodes) {
  if (values.contains("sources")) return values.count("sources");
  return nodes > kMostNodesAllRouted ? kTargetsSampled : 0;
}

// Hides links, and gives those that lie within the largest component of the rest.
std::vector<Edge> hide_links(Network& network, double share, const UnitContext& context) {
  const std::vector<Edge> all =
      circle::hold_out(network.graph, share, context.seed.stream(Purpose::held_out));
  const Component giant = largest_component(network.graph, context.backend.workers);
  std::vector<Edge> within;
  for (const auto [u, v] : all) {
    if (!std::ranges::binary_search(giant.items, u) || !std::ranges::binary_search(giant.items, v))
      continue;
    within.push_back(
        {static_cast<Node>(place_of(giant, u)), static_cast<Node>(place_of(giant, v))});
  }
  if (within.empty())
    refuse(R"("hold_out" is {}, which hides no link between nodes that stay connected)", share);
  return within;
}

Table coordinates_table(const Network& network) {
  const HiddenSpace& space = *network.hidden;
  const std::vector<double> radii = hyperbolic_radii(space);
  Table table{{"node", "kappa", "theta", "radius"}};
  for (Node v = 0; v < radii.size(); ++v)
    table.rows.push_back({network.name(v), space.kappa[v], radians(space.angle[v]), radii[v]});
  return table;
}

void add_cells(Table& one_row, std::initializer_list<std::pair<const char*, Cell>> cells) {
  for (const auto& [column, cell] : cells) {
    one_row.columns.emplace_back(column);
    one_row.rows.front().push_back(cell);
  }
}

Output describe_fit(const Network& network, Node targets, const UnitContext& context) {
  const Graph& graph = network.graph;
  const HiddenSpace& space = *network.hidden;
  const Twins twins = compare_with_twins(network, context.seed, context.backend);
  const RouteTotals routes = circle::greedy_routes(
      context.backend, graph, space, targets, context.seed.stream(Purpose::distance_sources),
      context.checkpoints.journal("routes", context.progress));
  Table fit{.rows = {{}}};
  add_cells(fit, {{"nodes", whole(graph.nodes)},
                  {"edges", whole(graph.edges.size())},
                  {"nodes_left_out", whole(context.network.graph().nodes() - graph.nodes)},
                  {"beta", space.connection.exponent},
                  {"mu", space.connection.mu},
                  {"log_likelihood", network.facts.real("log_likelihood")},
                  {"degree_rms_error", network.facts.real("degree_rms_error")},
                  {"clustering_degree_ge2", twins.own_clustering},
                  {"twin_clustering", twins.twin_clustering},
                  {"greedy_success", routes.success.value},
                  {"greedy_stretch", routes.stretch.value},
                  {"greedy_targets", whole(routes.targets)}});
  return {{{embed_schema(), fit},
           {coordinates_schema(), coordinates_table(network)},
           {twins_schema(), twins.degrees},
           {connection_schema(), connection_table(network, context.backend.workers)}}};
}

void add_prediction(Output& output, const Network& network, std::span<const Edge> hidden,
                    const Seed& seed) {
  const auto [by_geometry, by_degrees] =
      circle::predict(network.graph, *network.hidden, hidden, seed.stream(Purpose::held_out));
  add_cells(output.tables.front().table, {{"hidden_links", whole(hidden.size())},
                                          {"hidden_auc", by_geometry},
                                          {"hidden_auc_degrees", by_degrees}});
  Table links{{"source", "target"}};
  for (const auto [u, v] : hidden) links.rows.push_back({network.name(u), network.name(v)});
  output.tables.emplace_back(held_out_schema(), std::move(links));
}

Output embed_network(const Values& values, const UnitContext& context) {
  const Workers& workers = context.backend.workers;
  const Graph& given = context.host_graph();
  Network network{make_graph(given.nodes, given.edges, workers), context.network.names(),
                  context.network.hidden(), context.network.facts()};
  std::vector<Edge> hidden;
  if (values.contains("hold_out")) {
    network = circle::largest_part(std::move(network), workers);
    circle::require_embeddable(network.graph.nodes, network.graph.edges.size());
    hidden = hide_links(network, values.real("hold_out"), context);
  }
  network = circle::largest_part(std::move(network), workers);
  const std::optional<double> beta =
      values.contains("beta") ? std::optional(values.real("beta")) : std::nullopt;
  // A network with the key "embed" has had this very fit.
  if (beta || !hidden.empty() || !network.facts.contains("log_likelihood")) {
    circle::embed(network, beta, context.seed, context.backend,
                  context.checkpoints.journal("fit", context.stage(0, 0.8).progress));
  }

  Output output =
      describe_fit(network, routed_targets(values, network.graph.nodes), context.stage(0.8, 1));
  if (!hidden.empty()) add_prediction(output, network, hidden, context.seed);
  if (context.seed.realization == 0 &&
      is_drawable(network.graph.nodes, network.graph.edges.size(), true))
    output.files = picture_files(network, context.file_stem);
  if (network.graph.nodes < given.nodes) {
    output.notes.push_back(fmt::format("nodes left out, as not in the largest component: {}",
                                       given.nodes - network.graph.nodes));
  }
  if (given.directed) output.notes.emplace_back("directions ignored for embedding");
  if (given.weighted()) output.notes.emplace_back("weights ignored for embedding");
  return output;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): as Task::write has it
void write_fitted(Network /*given*/, const Output& output, const std::filesystem::path& file) {
  const RowView fit = rows_of(output.tables[0].table).front();
  HiddenSpace space{.connection = {1, Falloff::fermi_dirac, *fit.real("beta"), *fit.real("mu")}};
  List names;
  for (const RowView& row : rows_of(output.tables[1].table)) {
    names.push_back(row.text("node"));
    space.kappa.push_back(*row.real("kappa"));
    space.angle.push_back(angle_of(*row.real("theta")));
  }
  space.kappa0 = std::ranges::min(space.kappa);
  write_coordinates({{static_cast<Node>(names.size())}, names, space}, file);
}

std::vector<Task> embed_tasks(const Values& values, const Preview& preview) {
  const Node nodes = preview.outline.nodes;
  const Count edges = preview.outline.edges;
  Cost cost{.request = {.triangles = true}, .bytes = circle::embedding_bytes(nodes, edges)};
  const double fitting = circle::embedding_seconds(nodes, edges);
  cost.add(fitting / 2, Work::sampling);
  cost.add(fitting / 2, std::nullopt);
  cost.add(circle::routing_seconds(nodes, edges, routed_targets(values, nodes)), Work::weighted);
  return {{.name = "embed",
           .random = true,
           .cost = cost,
           .run = std::bind_front(embed_network, values),
           .write = write_fitted}};
}

}  // namespace

AnalysisKind embed_analysis() {
  return {
      .name = "embed",
      .help = "the hidden geometry that fits the largest component best",
      .example = "--coordinates-out map.inf_coord",
      .parameters =
          {real_key("beta", "fix beta; without it, the twins get the network's clustering",
                    {circle::kLeastBeta, circle::kMostBeta}),
           real_key("hold_out",
                    "hide this share of the links first, and see how well they are predicted",
                    {0, 0.9, true}),
           count_key("sources",
                     "route to so many targets; without it to all, or above 20,000 nodes to 1,000",
                     {2, kMaxNodes}),
           output_key("coordinates_out",
                      "write each node's kappa, theta and hyperbolic radius, as Mercator does",
                      OutputKind::coordinates)},
      .tables = {embed_schema(), coordinates_schema(), held_out_schema(), twins_schema(),
                 connection_schema()},
      .tasks = embed_tasks};
}

}  // namespace netfray
