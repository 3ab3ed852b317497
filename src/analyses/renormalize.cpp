#include <algorithm>
#include <cmath>

#include "analyses/in_parts.hpp"
#include "analyses/observe.hpp"
#include "core/steps.hpp"
#include "measures/self_similarity.hpp"
#include "netfray/error.hpp"
#include "netfray/models.hpp"
#include "netfray/s1.hpp"
#include "processes/thresholds.hpp"
#include "results/output.hpp"

namespace netfray {
namespace {

constexpr std::string_view kThresholdMetrics[] = {
    "clustering",  "clustering_degree_ge2",      "nodes_degree_ge2",
    "mean_degree", "weighted_global_efficiency", "weighted_local_efficiency"};

// They double while the verdict is undecided.
constexpr Count kFewestBaselines = 5;
constexpr Count kMostBaselines = 80;

Values titled(const std::string& title, const Values& values, const char* caption, Values more) {
  more["title"] = title + (values.is("on", "kappa") ? " under thresholds on hidden degree"
                                                    : " under thresholding");
  more["caption"] = caption;
  return more;
}

Plot means_plot(const Values& values) {
  const bool on_kappa = values.is("on", "kappa");
  return {.x = "threshold",
          .words = {{"threshold", on_kappa ? "hidden degree threshold κ/κ₀" : "degree threshold"},
                    {"mean_degree", "mean internal degree"}},
          .theory = "The theory is for an infinite network; finite ones fall below it.",
          .figures = {titled("Means", values,
                             "Within the subgraph of the nodes that are above the threshold.",
                             {{"log", on_kappa ? "both" : "none"}})}};
}

Plot rescaled_plot(const Values& values) {
  return {
      .x = "z",
      .step = "bin",
      .levels = "threshold",
      .y = {"clustering"},
      .log = "both",
      .words = {{"z", "rescaled degree z"},
                {"threshold", values.is("on", "kappa") ? "κ/κ₀ >" : "k >"},
                {"clustering", "clustering c(z)"},
                {"cumulative", "cumulative distribution"},
                {"neighbour_degree", "rescaled neighbour degree"}},
      .figures = {
          titled("Clustering", values,
                 "z is a node's degree within the subgraph, over the subgraph's mean degree. In a "
                 "self-similar network the curves collapse, and stop doing so on randomization.",
                 {}),
          titled("Degree distribution", values,
                 "The share of nodes whose rescaled degree is at least z.",
                 {{"y", List{"cumulative"}}}),
          titled("Neighbour degree", values,
                 "The mean degree of a node's neighbours, times ⟨k⟩/⟨k²⟩.",
                 {{"y", List{"neighbour_degree"}}})}};
}

// The first level stays, whatever its size.
Table without_small_levels(const Table& rescaled) {
  std::map<Table::Row, std::map<double, double>> nodes;
  for (const RowView& row : rows_of(rescaled))
    nodes[row.owner()][row.real("threshold").value_or(0)] += row.real("count").value_or(0);
  Table kept{rescaled.columns};
  for (const RowView& row : rows_of(rescaled)) {
    const std::map<double, double>& levels = nodes.at(row.owner());
    const auto level = levels.find(row.real("threshold").value_or(0));
    if (level == levels.begin() || level->second >= kFewestNodes) kept.rows.push_back(*row.cells);
  }
  return kept;
}

// The randomized baseline's tables have a suffix, and are drawn with the network's own.
TableSchema means_schema(const std::string& suffix) {
  return {.name = "renormalize" + suffix,
          .keys = {"threshold"},
          .texts = suffix.empty() ? metric_texts() : List(),
          .citation =
              {"Degree thresholding",
               "M. Á. Serrano, D. Krioukov, M. Boguñá, Phys. Rev. Lett. 100, 078701 "
               "(2008). doi:10.1103/PhysRevLett.100.078701. The collapse score is netfray's own."},
          .plot = suffix.empty() ? means_plot : nullptr};
}

TableSchema rescaled_schema(const std::string& suffix) {
  return {.name = "rescaled" + suffix,
          .keys = {"threshold", "bin"},
          .plot = suffix.empty() ? rescaled_plot : nullptr,
          .as_plotted = without_small_levels};
}

TableSchema self_similarity_schema() {
  return {.name = "self_similarity", .texts = {"verdict", "reason"}, .headline = true};
}

// What thresholds apply to: each node's degree, or its hidden degree in units of kappa_0.
std::vector<double> heights(const UnitContext& context, bool on_kappa) {
  const HeldNetwork& network = context.network;
  if (!on_kappa) {
    const std::vector<Node> degree = degrees(context.backend, network.graph());
    return {degree.begin(), degree.end()};
  }
  std::vector<double> kappa = network.hidden()->kappa;
  for (double& height : kappa) height /= network.hidden()->kappa0;
  return kappa;
}

struct Thresholding {
  Observer observer;
  std::vector<double> given;
  bool on_kappa;
};

Output curves(const Thresholding& how, const std::string& suffix, const UnitContext& context) {
  const Values& facts = context.network.facts();
  const std::vector<double> height = heights(context, how.on_kappa);
  std::vector<double> thresholds = how.given.empty() ? doubling_thresholds(height) : how.given;
  if (thresholds.empty()) thresholds = {0};
  const std::vector<Observation> seen = how.observer.observe(context, above(height, thresholds));

  Table curve{how.observer.columns({"threshold"})};
  const bool with_theory = how.on_kappa && facts.contains("gamma");
  if (with_theory) curve.columns.emplace_back("mean_degree_theory");
  Table rescaled = rescaled_observables({});
  rescaled.columns.insert(rescaled.columns.begin(), "threshold");
  for (std::size_t t = 0; t < thresholds.size(); ++t) {
    Table::Row& row = curve.rows.emplace_back(how.observer.row({thresholds[t]}, seen[t]));
    if (with_theory) {
      row.emplace_back(s1_internal_degree(facts.real("gamma"), facts.real("mean_degree"),
                                          std::max(thresholds[t], 1.0)));
    }
    for (Table::Row& bin : rescaled_observables(seen[t].counts).rows) {
      bin.insert(bin.begin(), thresholds[t]);
      rescaled.rows.push_back(std::move(bin));
    }
  }
  if (suffix.empty()) add_paths(curve, false, how.observer.weighs());
  return {{{means_schema(suffix), curve}, {rescaled_schema(suffix), rescaled}}};
}

// The first is the one whose curves are saved.
HeldNetwork randomized_copy(const UnitContext& context, Count number) {
  const Graph& graph = context.host_graph();
  Seed seed = context.seed;
  seed.network += number;
  return {{}, GraphHandle(randomize({graph.nodes, graph.edges}, seed, context.backend.workers))};
}

Output self_similarity(const Thresholding& how, const UnitContext& context) {
  const std::vector<double> height = heights(context, false);
  const Sequence levels = above(height, doubling_thresholds(height));
  const auto score = [&](const UnitContext& of) {
    return levels.steps == 0 ? collapse({})
                             : collapse(count_steps(of, levels, {.triangles = true}));
  };
  const Collapse own = score(context);
  Output output;
  std::vector<Collapse> copies;
  {
    const HeldNetwork first = randomized_copy(context, 0);
    output = curves(how, "_randomized", context.on(first));
    copies.push_back(score(context.on(first)));
  }

  // More copies cannot mend what stands in the way of the network's own score.
  const Journal journal = context.checkpoints.journal("baselines");
  SelfSimilarity result = judge(own, copies);
  for (Count wanted = kFewestBaselines; own.obstacle.empty() && wanted <= kMostBaselines;
       wanted *= 2) {
    while (copies.size() < wanted) {
      copies.push_back(journaled(journal, [&] {
        const HeldNetwork copy = randomized_copy(context, copies.size());
        Collapse found = score(context.on(copy));
        return Collapse{found.score, {}, found.clustering};
      }));
    }
    result = judge(own, copies);
    if (result.verdict != kUndecided) break;
  }
  const auto text = [](std::string_view words) {
    return words.empty() ? Cell() : Cell(std::string(words));
  };
  const GraphHandle& graph = context.network.graph();
  output.tables.push_back(
      {self_similarity_schema(),
       {{"nodes", "edges", "collapse_score", "collapse_score_randomized", "ratio", "verdict",
         "reason", "ratio_low", "ratio_high", "baselines"},
        {{whole(graph.nodes()), whole(graph.edges()), maybe(own.score), maybe(result.randomized),
          maybe(result.ratio), text(result.verdict), text(result.obstacle), maybe(result.low),
          maybe(result.high), whole(copies.size())}}}});
  return output;
}

Output on_skeleton(const std::function<Output(const UnitContext&)>& run,
                   const UnitContext& context) {
  const HeldNetwork links({}, GraphHandle(skeleton(context.host_graph(), context.backend.workers)));
  Output output = run(context.on(links));
  output.notes.emplace_back("directions ignored for thresholding");
  return output;
}

std::vector<Task> undirected_tasks(const Values& values, const Preview& preview) {
  const Outline& outline = preview.outline;
  Thresholding how{Observer(values, outline, kThresholdMetrics, {.triangles = true}),
                   {},
                   values.is("on", "kappa")};
  if (how.on_kappa && !preview.has_hidden_degrees)
    throw InputError("\"on\" is kappa, but only the model s1 has hidden degrees; use degree");
  if (values.contains("thresholds")) {
    for (const Decimal threshold : read_steps(values, "thresholds", kMaxNodes, false))
      how.given.push_back(threshold.value());
  }

  Cost cost = how.observer.cost(outline, 3);  // levels shrink quickly
  cost.bytes += 3 * sizeof(double) * outline.nodes;
  std::vector<Task> list{
      {"renormalize", how.observer.sampled(), cost, std::bind_front(curves, how, "")}};
  list[0].revisions = how.observer.revisions();
  if (how.observer.weighs()) list[0].revisions.emplace_back("lengths");
  list[0].idle_keys = how.observer.idle_keys();
  if (how.on_kappa || !values.flag("baseline")) return list;

  Outline unweighted = outline;
  unweighted.weighted = false;
  how.observer = Observer({}, unweighted, kThresholdMetrics);
  cost = how.observer.cost(outline, 3 * (kFewestBaselines + 2));
  cost.seconds += 3e-6 * kFewestBaselines * static_cast<double>(outline.edges);
  cost.bytes += 48 * outline.edges + 3 * sizeof(double) * outline.nodes;
  cost.advice =
      "\"baseline\": false (--no-baseline) would leave out the randomization and the verdict";
  list.push_back({"self_similarity",
                  true,
                  cost,
                  std::bind_front(self_similarity, how),
                  {"several baselines"},
                  list[0].idle_keys});
  return list;
}

std::vector<Task> renormalize_tasks(const Values& values, const Preview& preview) {
  std::vector<Task> list = undirected_tasks(values, preview);
  for (Task& task : list) {
    if (preview.outline.directed) task.run = std::bind_front(on_skeleton, task.run);
  }
  return list;
}

}  // namespace

AnalysisKind renormalize_analysis() {
  std::vector<Parameter> parameters{
      list_key("thresholds",
               "keep the nodes above each of these; without it 0, 1, 2, 4, ... while 100 remain"),
      word_key("on", "what is thresholded: degree, or the hidden degree of s1 in units of kappa_0",
               {"degree", "kappa"}, "degree"),
      flag_key("baseline",
               "also threshold randomized copies by degree, for the verdict on self-similarity",
               true)};
  return {.name = "renormalize",
          .help = "metrics under degree thresholding, and self-similarity",
          .example = "--thresholds 0,2,5",
          .parameters = joined(
              parameters,
              metric_parameters("compute only these; without it, clustering and mean degree")),
          .tables = {means_schema(""), rescaled_schema(""), means_schema("_randomized"),
                     rescaled_schema("_randomized"), self_similarity_schema()},
          .tasks = renormalize_tasks};
}

}  // namespace netfray
