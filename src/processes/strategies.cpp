// Every strategy and option of an attack is declared here.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "netfray/betweenness.hpp"
#include "netfray/error.hpp"
#include "netfray/io.hpp"
#include "netfray/orders.hpp"
#include "processes/adaptive.hpp"
#include "processes/ranking.hpp"
#include "processes/recalculated.hpp"
#include "processes/refinements.hpp"
#include "scores/losses.hpp"

namespace netfray {
namespace {

// What a strategy is asked to order.
struct Attack {
  const Values& values;
  const HeldNetwork& network;
  const Seed& seed;
  const Backend& backend;
  const Workers& workers;
  const Journal& journal;
  bool links;

  // Brings the edges of a graph that was drawn on a GPU to the host.
  const Graph& graph() const { return network.graph().host(backend); }
};

// One pass over a graph, and a sort.
double linear_seconds(const Values& /*values*/, const Outline& outline) {
  return 2e-8 * static_cast<double>(outline.nodes + outline.edges);
}

// A pass that follows links from node to node, and so misses the cache in a large graph.
double walk_seconds(const Values& values, const Outline& outline) {
  return std::clamp(outline.nodes / 1e5, 1.0, 8.0) * linear_seconds(values, outline);
}

// A strategy, less what all have in common.
struct Recipe {
  std::string_view name;
  std::string_view help;
  std::string_view advice{};
  bool uses_seed = true;
  bool takes_links = false;
  bool recalculated = false;
  std::optional<Work> work{};
  double (*plan)(const Values&, const Outline&) = linear_seconds;
  std::vector<Count> (*items)(const Attack&);
};

double plan_strength(const Values& values, const Outline& outline) {
  if (!outline.weighted) {
    throw InputError(
        "the strategy \"strength_initial\" needs weights, but this network has none; read a file "
        "with \"weights\" (--weights strength or length), or use \"degree_initial\"");
  }
  return linear_seconds(values, outline);
}

double plan_arc(const Values& values, const Outline& outline) {
  if (!outline.on_circle) {
    throw InputError(
        "the strategy \"localized_arc\" needs a hidden circle, but this network has none; use the "
        "model s1 with dimension 1, or the strategy \"localized\"");
  }
  return linear_seconds(values, outline);
}

double plan_given(const Values& values, const Outline& outline) {
  if (!values.contains("order")) {
    throw InputError(
        "the strategy \"order\" needs a file, but none is given; set \"order\" (--order FILE) to "
        "one with a node's name, or a link's two, on each line");
  }
  return linear_seconds(values, outline);
}

double plan_influence(const Values& values, const Outline& outline) {
  const double degree = 2.0 * outline.edges / std::max<Node>(outline.nodes, 1);
  const double ball = std::min<double>(std::pow(degree + 1, values.real("radius")), outline.nodes);
  return (10 + ball) * walk_seconds(values, outline);
}

Recalculation recalculation(const Values& values) {
  const auto limit = [&](std::string_view key) {
    return values.contains(key) ? values.count(key) : 0;
  };
  return {.links = values.is("remove", "links"),
          .within_giant = values.is("within", "giant"),
          .batch = values.count("batch"),
          .sources = static_cast<Node>(limit("betweenness_sources")),
          .candidates = limit("candidates")};
}

double plan_betweenness(const Values& values, const Outline& outline) {
  const Recalculation how = recalculation(values);
  return betweenness_cpu_seconds(outline.nodes, outline.edges,
                                 {.links = how.links, .sources = how.sources});
}

// How many searches of the whole network a recalculated attack is worth. Its components cost little
// once it has fallen apart, which takes the longer the denser it is.
double searches(const Values& values, const Outline& outline) {
  const double cycles = std::max<double>(outline.edges - static_cast<double>(outline.nodes), 0);
  const double share = cycles / std::max<double>(outline.edges, 1);
  const double items = values.is("remove", "links") ? 2.0 * outline.edges : outline.nodes;
  return 3 + 0.25 * share * share * items / values.real("batch");
}

double plan_recalculated(const Values& values, const Outline& outline) {
  return searches(values, outline) * plan_betweenness(values, outline);
}

double plan_greedy(const Values& values, const Outline& outline) {
  const Recalculation how = recalculation(values);
  const Count items = how.links ? outline.edges : outline.nodes;
  const bool limited = how.candidates > 0 && how.candidates < items;
  return searches(values, outline) *
         (losses_cpu_seconds(outline.nodes, outline.edges, limited ? how.candidates : items) +
          (limited ? plan_betweenness(values, outline) : 0));
}

std::vector<Count> by_betweenness(const Attack& a) {
  const BetweennessOptions options{.links = a.links,
                                   .sources = recalculation(a.values).sources,
                                   .stream = a.seed.stream(Purpose::betweenness_sources)};
  return highest_first(betweenness(a.backend, a.graph(), options), a.seed, a.workers);
}

std::vector<Count> by_given_order(const Attack& a) {
  const Network named{a.links ? a.graph() : Graph{a.network.graph().nodes()}, a.network.names()};
  return read_order(a.values.text("order"), named, a.links);
}

constexpr Recipe kRecipes[] = {
    {.name = "random",
     .help = "failures: a uniformly random order",
     .takes_links = true,
     .items =
         [](const Attack& a) {
           return shuffled(a.links ? a.network.graph().edges() : a.network.graph().nodes(),
                           a.seed.stream(Purpose::removal_order), a.workers);
         }},
    {.name = "degree_initial",
     .help = "highest degree in the intact network first",
     .items =
         [](const Attack& a) {
           return by_degree(degrees(a.backend, a.network.graph()), a.seed, a.workers);
         }},
    {.name = "degree_recalculated",
     .help = "always the highest degree in what is left",
     .recalculated = true,
     .plan = walk_seconds,
     .items = [](const Attack& a) { return by_current_degree(a.graph(), a.seed, a.workers); }},
    {.name = "order",
     .help = "your own order, from a file",
     .uses_seed = false,
     .takes_links = true,
     .plan = plan_given,
     .items = by_given_order},
    {.name = "strength_initial",
     .help = "highest sum of link strengths in the intact network first",
     .plan = plan_strength,
     .items = [](const Attack& a) { return by_strength(a.graph(), a.seed, a.workers); }},
    {.name = "betweenness_initial",
     .help = "highest betweenness in the intact network first",
     .advice = "--betweenness-sources 256 would estimate betweenness far sooner",
     .takes_links = true,
     .work = Work::betweenness,
     .plan = plan_betweenness,
     .items = by_betweenness},
    {.name = "betweenness_recalculated",
     .help = "always the highest betweenness in what is left",
     .advice = "--betweenness-sources 256 or --batch 100 would find the order far sooner",
     .takes_links = true,
     .recalculated = true,
     .work = Work::betweenness,
     .plan = plan_recalculated,
     .items =
         [](const Attack& a) {
           return by_current_betweenness(a.network.graph(), recalculation(a.values), a.seed,
                                         a.backend, a.journal);
         }},
    {.name = "collective_influence",
     .help = "always the highest collective influence: hubs with hubs at a given radius",
     .advice = "a smaller --radius would find the order sooner",
     .recalculated = true,
     .plan = plan_influence,
     .items =
         [](const Attack& a) {
           return by_collective_influence(a.graph(), a.values.count("radius"), a.seed, a.workers);
         }},
    {.name = "core_hd",
     .help = "always the highest degree in the 2-core, then the middle of the largest tree",
     .recalculated = true,
     .plan = [](const Values& v, const Outline& o) { return 4 * walk_seconds(v, o); },
     .items = [](const Attack& a) { return by_core_degree(a.graph(), a.seed, a.workers); }},
    {.name = "efficiency_greedy",
     .help = "always the loss that lowers global efficiency most",
     .advice = "--candidates 10 or --batch 100 would find the order far sooner",
     .takes_links = true,
     .recalculated = true,
     .work = Work::distances,
     .plan = plan_greedy,
     .items =
         [](const Attack& a) {
           return by_current_loss(a.graph(), recalculation(a.values), a.seed, a.backend, a.journal);
         }},
    {.name = "localized",
     .help = "damage that spreads along links from a random node",
     .plan = walk_seconds,
     .items = [](const Attack& a) { return by_shells(a.graph(), a.seed, a.workers); }},
    {.name = "localized_arc",
     .help = "a growing arc of the hidden circle, around a random point",
     .plan = plan_arc,
     .items = [](const Attack& a) { return by_arc(a.network.hidden()->angle, a.seed, a.workers); }},
};

double plan(const Recipe& recipe, const Values& values, const Outline& outline) {
  if (values.is("remove", "links") && !recipe.takes_links) {
    std::vector<std::string_view> able;
    for (const Recipe& other : kRecipes) {
      if (other.takes_links) able.push_back(other.name);
    }
    throw InputError(
        fmt::format("the strategy \"{}\" ranks nodes, but \"remove\" is links; links go by: {}",
                    recipe.name, fmt::join(able, ", ")));
  }
  return recipe.plan(values, outline) +
         (values.flag("reinsert") ? 2 * walk_seconds(values, outline) : 0);
}

Order make_order(const Recipe& recipe, const Values& values, const HeldNetwork& network,
                 const Seed& seed, const Backend& backend, const Journal& journal) {
  const GraphHandle& graph = network.graph();
  const Workers& workers = backend.workers;
  plan(recipe, values,
       {.nodes = graph.nodes(),
        .edges = graph.edges(),
        .weighted = graph.weighted(),
        .on_circle = network.hidden() && network.hidden()->angle.size() == graph.nodes()});
  const bool links = values.is("remove", "links");
  const bool confined = recipe.recalculated && values.is("within", "giant");

  const Attack attack{values, network, seed, backend, workers, journal, links};
  Order order{links, recipe.items(attack)};
  if (confined) order = within_giant(attack.graph(), order, workers);
  if (!values.flag("reinsert")) return order;
  order = with_reinsertion(attack.graph(), std::move(order), workers);
  return confined ? within_giant(attack.graph(), order, workers) : order;
}

}  // namespace

std::span<const Parameter> order_parameters() {
  static const std::vector<Parameter> parameters{
      {.key = "remove",
       .kind = Kind::word,
       .help = "what an attack removes",
       .fallback = std::string("nodes"),
       .words = {"nodes", "links"}},
      {.key = "within",
       .kind = Kind::word,
       .help = "where a recalculated strategy looks: everywhere, or in the largest component",
       .fallback = std::string("all"),
       .words = {"all", "giant"}},
      {.key = "reinsert",
       .kind = Kind::flag,
       .help = "put off the removals not needed to bring the largest component to 1%",
       .fallback = false},
      {.key = "order",
       .kind = Kind::path,
       .help = "for the strategy order: a file with one node's name, or a link's two, a line"},
      {.key = "radius",
       .kind = Kind::count,
       .help = "the radius of collective influence",
       .fallback = 2.0,
       .range = {.min = 1, .max = 100}},
      {.key = "betweenness_sources",
       .kind = Kind::count,
       .help = "estimate betweenness from this many sampled sources; exact without it",
       .range = {.min = 1, .max = kMaxNodes}},
      {.key = "batch",
       .kind = Kind::count,
       .help = "removals between recalculations, for betweenness and efficiency_greedy",
       .fallback = 1.0,
       .range = {.min = 1, .max = kMaxEdges}},
      {.key = "candidates",
       .kind = Kind::count,
       .help =
           "efficiency_greedy tries only this many nodes or links of a component, those of highest "
           "betweenness; all without it",
       .range = {.min = 1, .max = kMaxEdges}},
  };
  return parameters;
}

std::span<const Strategy> strategies() {
  static const std::vector<Strategy> all = [] {
    std::vector<Strategy> list;
    for (const Recipe& recipe : kRecipes) {
      list.push_back({recipe.name, recipe.help, recipe.advice, recipe.uses_seed,
                      std::bind_front(plan, recipe), std::bind_front(make_order, recipe),
                      recipe.work});
    }
    return list;
  }();
  return all;
}

const Strategy& find_strategy(std::string_view name) {
  return find_named("strategy", name, strategies());
}

}  // namespace netfray
