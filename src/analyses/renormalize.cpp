#include <algorithm>
#include <cmath>

#include "analyses/in_parts.hpp"
#include "analyses/observe.hpp"
#include "core/refuse.hpp"
#include "core/steps.hpp"
#include "geometry/layers.hpp"
#include "measures/self_similarity.hpp"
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

const char* level_column(const Values& values) {
  return values.is("on", "geometry") ? "layer" : "threshold";
}

Values titled(const std::string& title, const Values& values, const char* caption, Values more) {
  more["title"] = title + (values.is("on", "kappa")      ? " under thresholds on hidden degree"
                           : values.is("on", "geometry") ? " under geometric renormalization"
                                                         : " under thresholding");
  more["caption"] = caption;
  return more;
}

Plot means_plot(const Values& values) {
  const bool on_kappa = values.is("on", "kappa");
  return {.x = level_column(values),
          .words = {{"threshold", on_kappa ? "hidden degree threshold κ/κ₀" : "degree threshold"},
                    {"mean_degree", "mean internal degree"}},
          .theory = "The theory is for an infinite network; finite ones fall below it.",
          .figures = {titled("Means", values,
                             values.is("on", "geometry")
                                 ? "Each layer merges neighbours on the circle of the one before."
                                 : "Within the subgraph of the nodes that are above the threshold.",
                             {{"log", on_kappa ? "both" : "none"}})}};
}

Plot rescaled_plot(const Values& values) {
  return {
      .x = "z",
      .step = "bin",
      .levels = level_column(values),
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
  const auto level_of = [](const RowView& row) {
    return row.real("threshold").value_or(row.real("layer").value_or(0));
  };
  for (const RowView& row : rows_of(rescaled))
    nodes[row.owner()][level_of(row)] += row.real("count").value_or(0);
  Table kept{rescaled.columns};
  for (const RowView& row : rows_of(rescaled)) {
    const std::map<double, double>& levels = nodes.at(row.owner());
    const auto level = levels.find(level_of(row));
    if (level == levels.begin() || level->second >= kFewestNodes) kept.rows.push_back(*row.cells);
  }
  return kept;
}

// The randomized baseline's tables have a suffix, and are drawn with the network's own.
TableSchema means_schema(const std::string& suffix) {
  return {.name = "renormalize" + suffix,
          .keys = {"threshold", "layer"},
          .texts = suffix.empty() ? metric_texts() : List(),
          .citation =
              {"Renormalization",
               "By thresholds: M. Á. Serrano, D. Krioukov, M. Boguñá, Phys. Rev. Lett. 100, 078701 "
               "(2008). doi:10.1103/PhysRevLett.100.078701. By geometry: G. García-Pérez, M. "
               "Boguñá, M. Á. Serrano, Nat. Phys. 14, 583 (2018). doi:10.1038/s41567-018-0072-5. "
               "The collapse score is netfray's own."},
          .plot = suffix.empty() ? means_plot : nullptr};
}

TableSchema rescaled_schema(const std::string& suffix) {
  return {.name = "rescaled" + suffix,
          .keys = {"threshold", "layer", "bin"},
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

struct Renormalization {
  Observer observer;
  std::vector<double> given;
  bool on_kappa;
  Node block;  // 0 unless it is by geometry
};

// Calls visit() with the network, and with each layer above it: the first, and then while enough
// nodes remain.
void for_each_layer(const UnitContext& context, Node block,
                    const std::function<void(const UnitContext&)>& visit) {
  visit(context);
  HeldNetwork layer = context.network;
  for (int number = 1; number == 1 || layer.graph().nodes() / block >= kFewestNodes; ++number) {
    layer = HeldNetwork(std::make_shared<const Network>(circle::next_layer(
        layer.graph().host(context.backend), *layer.hidden(), block, context.backend.workers)));
    Checkpoints own = context.checkpoints;
    if (own.folder) *own.folder /= fmt::format("layer-{}", number);
    visit({layer, context.seed, context.backend, own, context.file_stem, [](double) {}});
  }
}

// Each level with its threshold, or its layer's number.
std::vector<std::pair<Cell, Observation>> observe_levels(const Renormalization& how,
                                                         const UnitContext& context) {
  std::vector<std::pair<Cell, Observation>> levels;
  if (how.block > 0) {
    for_each_layer(context, how.block, [&](const UnitContext& layer) {
      levels.emplace_back(whole(levels.size()), how.observer.observe(layer, {}).front());
    });
    return levels;
  }
  const std::vector<double> height = heights(context, how.on_kappa);
  std::vector<double> thresholds = how.given.empty() ? doubling_thresholds(height) : how.given;
  if (thresholds.empty()) thresholds = {0};
  for (Observation& seen : how.observer.observe(context, above(height, thresholds)))
    levels.emplace_back(thresholds[levels.size()], std::move(seen));
  return levels;
}

Output curves(const Renormalization& how, const std::string& suffix, const UnitContext& context) {
  const Values& facts = context.network.facts();
  const char* const column = how.block > 0 ? "layer" : "threshold";
  Table curve{how.observer.columns({column})};
  const bool with_theory = how.on_kappa && facts.contains("gamma");
  if (with_theory) curve.columns.emplace_back("mean_degree_theory");
  Table rescaled = rescaled_observables({});
  rescaled.columns.insert(rescaled.columns.begin(), column);
  for (const auto& [level, seen] : observe_levels(how, context)) {
    Table::Row& row = curve.rows.emplace_back(how.observer.row({level}, seen));
    if (with_theory) {
      row.emplace_back(s1_internal_degree(facts.real("gamma"), facts.real("mean_degree"),
                                          std::max(*number(level), 1.0)));
    }
    for (Table::Row& bin : rescaled_observables(seen.counts).rows) {
      bin.insert(bin.begin(), level);
      rescaled.rows.push_back(std::move(bin));
    }
  }
  if (suffix.empty()) add_paths(curve, false, how.observer.weighs());
  return {{{means_schema(suffix), curve}, {rescaled_schema(suffix), rescaled}}};
}

// The first is the one whose curves are saved. Its nodes keep their places.
HeldNetwork randomized_copy(const UnitContext& context, Count number) {
  const Graph& graph = context.host_graph();
  Seed seed = context.seed;
  seed.network += number;
  return {{.hidden = context.network.hidden()},
          GraphHandle(randomize({graph.nodes, graph.edges}, seed, context.backend.workers))};
}

Output self_similarity(const Renormalization& how, const UnitContext& context) {
  const std::vector<double> height = heights(context, false);
  const Sequence levels = above(height, doubling_thresholds(height));
  const auto score = [&](const UnitContext& of) {
    std::vector<StepCounts> counts;
    if (how.block > 0) {
      for_each_layer(of, how.block, [&](const UnitContext& layer) {
        counts.push_back(count_steps(layer, {}, {.triangles = true}).front());
      });
    } else if (levels.steps > 0) {
      counts = count_steps(of, levels, {.triangles = true});
    }
    return collapse(counts);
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
  const HeldNetwork links({.hidden = context.network.hidden()},
                          GraphHandle(skeleton(context.host_graph(), context.backend.workers)));
  Output output = run(context.on(links));
  output.notes.emplace_back("directions ignored for thresholding");
  return output;
}

std::vector<Task> undirected_tasks(const Values& values, const Preview& preview) {
  Outline outline = preview.outline;
  const bool by_geometry = values.is("on", "geometry");
  if (by_geometry) {
    require(Need::circle, outline, "geometric renormalization");
    outline.weighted = outline.placed = false;  // merged nodes have none of these
    outline.origins = 0;
  }
  Renormalization how{Observer(values, outline, kThresholdMetrics, {.triangles = true}),
                      {},
                      values.is("on", "kappa"),
                      by_geometry ? static_cast<Node>(values.count("block")) : 0};
  if (how.on_kappa && !preview.has_hidden_degrees) {
    refuse(
        R"("on" is kappa, but this network has no hidden degrees; use degree, "embed" (--embed) it, or use the model s1)");
  }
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
  list[0].idle_keys.emplace_back(by_geometry ? "thresholds" : "block");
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
      word_key("on",
               "threshold the degree, or the hidden degree in units of kappa_0; or merge "
               "neighbours on the hidden circle",
               {"degree", "kappa", "geometry"}, "degree"),
      count_key("block", "with geometry, how many nodes merge into one", {2, 1000}, 2),
      flag_key("baseline", "do the same to randomized copies, for the verdict on self-similarity",
               true)};
  return {.name = "renormalize",
          .help = "metrics under thresholding or geometric renormalization, and self-similarity",
          .example = "--thresholds 0,2,5",
          .parameters = joined(
              parameters,
              metric_parameters("compute only these; without it, clustering and mean degree")),
          .tables = {means_schema(""), rescaled_schema(""), means_schema("_randomized"),
                     rescaled_schema("_randomized"), self_similarity_schema()},
          .tasks = renormalize_tasks};
}

}  // namespace netfray
