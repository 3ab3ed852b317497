// The strategies of an attack: two for each score, and those that follow no score or have a quicker
// method of their own.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/refuse.hpp"
#include "netfray/io.hpp"
#include "netfray/orders.hpp"
#include "processes/methods.hpp"
#include "processes/recalculated.hpp"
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

// A pass that follows links from node to node, and so misses the cache in a large graph.
double walk_seconds(const Values& values, const Outline& outline) {
  return std::clamp(outline.nodes / 1e5, 1.0, 8.0) * linear_seconds(values, outline);
}

// A strategy, less what all have in common.
struct Recipe {
  std::string name;
  std::string label{};
  std::string help;
  std::string_view advice{};
  Citation citation{};
  Need need = Need::nothing;
  bool uses_seed = true;
  bool takes_links = false;
  bool recalculated = false;
  std::optional<Work> work{};
  std::function<double(const Values&, const Outline&)> plan = linear_seconds;
  std::function<std::vector<Count>(const Attack&)> items;
};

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

// How many searches of the whole network a recalculated attack is worth. Its components cost little
// once it has fallen apart, which takes the longer the denser it is.
double searches(const Values& values, const Outline& outline) {
  const double cycles = std::max<double>(outline.edges - static_cast<double>(outline.nodes), 0);
  const double share = cycles / std::max<double>(outline.edges, 1);
  const double items = values.is("remove", "links") ? 2.0 * outline.edges : outline.nodes;
  return 3 + 0.25 * share * share * items / values.real("batch");
}

double plan_greedy(const Values& values, const Outline& outline) {
  const Recalculation how = recalculation(values);
  const Count items = how.links ? outline.edges : outline.nodes;
  const bool limited = how.candidates > 0 && how.candidates < items;
  return searches(values, outline) *
         (losses_cpu_seconds(outline.nodes, outline.edges, limited ? how.candidates : items) +
          (limited ? find_score("betweenness").seconds(values, outline) : 0));
}

std::vector<Count> by_given_order(const Attack& a) {
  const Network named{a.links ? a.graph() : Graph{a.network.graph().nodes()}, a.network.names()};
  return read_order(a.values.text("order"), named, a.links);
}

Recipe initial(const Score& score) {
  return {.name = fmt::format("{}_initial", score.name),
          .label = fmt::format("initial {}", score.name),
          .help = fmt::format("highest {} in the intact network first", score.help),
          .advice = score.advice,
          .citation = score.citation,
          .need = score.need,
          .takes_links = score.takes_links,
          .work = score.work,
          .plan = score.seconds,
          .items = [&score](const Attack& a) {
            const Stream sample = a.seed.stream(Purpose::betweenness_sources);
            return highest_first(
                score({a.graph(), a.backend, a.links, only(score.parameters, a.values), sample}),
                a.seed, a.workers);
          }};
}

Recipe recalculated(const Score& score) {
  Recipe recipe = initial(score);
  recipe.name = fmt::format("{}_recalculated", score.name);
  recipe.label = fmt::format("recalculated {}", score.name);
  recipe.help = fmt::format("always the highest {} in what is left", score.help);
  recipe.advice = "--batch 100 would find the order far sooner";
  recipe.recalculated = true;
  recipe.plan = [&score](const Values& v, const Outline& o) {
    return searches(v, o) * score.seconds(v, o);
  };
  recipe.items = [&score](const Attack& a) {
    return by_current_score(a.graph(), score, only(score.parameters, a.values),
                            recalculation(a.values), a.seed, a.backend, a.journal);
  };
  return recipe;
}

void take_quicker_methods(std::vector<Recipe>& recipes) {
  const auto named = [&](std::string_view name) -> Recipe& {
    return *std::ranges::find(recipes, name, &Recipe::name);
  };
  named("degree_initial").items = [](const Attack& a) {  // the edges may stay on a GPU
    return by_degree(degrees(a.backend, a.network.graph()), a.seed, a.workers);
  };

  Recipe& degree = named("degree_recalculated");
  degree.advice = {};
  degree.plan = walk_seconds;
  degree.items = [](const Attack& a) { return by_current_degree(a.graph(), a.seed, a.workers); };

  Recipe& central = named("betweenness_recalculated");
  central.advice = "--betweenness-sources 256 or --batch 100 would find the order far sooner";
  central.items = [](const Attack& a) {
    return by_current_betweenness(a.network.graph(), recalculation(a.values), a.seed, a.backend,
                                  a.journal);
  };

  Recipe& greedy = named("efficiency_drop_recalculated");
  greedy.name = "efficiency_greedy";
  greedy.label = "greedy efficiency";
  greedy.advice = "--candidates 10 or --batch 100 would find the order far sooner";
  greedy.plan = plan_greedy;
  greedy.items = [](const Attack& a) {
    return by_current_loss(a.graph(), recalculation(a.values), a.seed, a.backend, a.journal);
  };
}

std::vector<Recipe> all_recipes() {
  std::vector<Recipe> recipes{
      {.name = "random",
       .help = "failures: a uniformly random order",
       .takes_links = true,
       .items =
           [](const Attack& a) {
             return shuffled(a.links ? a.network.graph().edges() : a.network.graph().nodes(),
                             a.seed.stream(Purpose::removal_order), a.workers);
           }},
      {.name = "order",
       .label = "given order",
       .help = "your own order, from a file",
       .uses_seed = false,
       .takes_links = true,
       .plan = plan_given,
       .items = by_given_order},
      {.name = "collective_influence",
       .help = "always the highest collective influence: hubs with hubs at a given radius",
       .advice = "a smaller --radius would find the order sooner",
       .citation = {"Collective influence", "F. Morone, H. A. Makse, Nature 524, 65 (2015)."},
       .recalculated = true,
       .plan = plan_influence,
       .items =
           [](const Attack& a) {
             return by_collective_influence(a.graph(), a.values.count("radius"), a.seed, a.workers);
           }},
      {.name = "core_hd",
       .label = "CoreHD",
       .help = "always the highest degree in the 2-core, then the middle of the largest tree",
       .citation = {"CoreHD", "L. Zdeborová, P. Zhang, H.-J. Zhou, Sci. Rep. 6, 37954 (2016)."},
       .recalculated = true,
       .plan = [](const Values& v, const Outline& o) { return 4 * walk_seconds(v, o); },
       .items = [](const Attack& a) { return by_core_degree(a.graph(), a.seed, a.workers); }},
      {.name = "localized",
       .help = "damage that spreads along links from a random node",
       .plan = walk_seconds,
       .items = [](const Attack& a) { return by_shells(a.graph(), a.seed, a.workers); }},
      {.name = "localized_arc",
       .help = "a growing arc of the hidden circle, around a random point",
       .need = Need::circle,
       .items = [](const Attack& a) {
         return by_arc(a.network.hidden()->angle, a.seed, a.workers);
       }}};
  for (const Score& score : scores())
    recipes.insert(recipes.end(), {initial(score), recalculated(score)});
  take_quicker_methods(recipes);
  return recipes;
}

double plan(const Recipe& recipe, const Values& values, const Outline& outline) {
  if (values.is("remove", "links") && !recipe.takes_links) {
    List able;
    for (const Recipe& other : all_recipes()) {
      if (other.takes_links) able.push_back(other.name);
    }
    refuse("the strategy \"{}\" ranks nodes, but \"remove\" is links; links go by: {}", recipe.name,
           fmt::join(able, ", "));
  }
  require(recipe.need, outline, fmt::format("the strategy \"{}\"", recipe.name));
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
  static const std::vector<Parameter> parameters = [] {
    std::vector<Parameter> keys{
        word_key("remove", "what an attack removes", {"nodes", "links"}, "nodes"),
        word_key("within",
                 "where a recalculated strategy looks: everywhere, or in the largest component",
                 {"all", "giant"}, "all"),
        flag_key("reinsert", "put off the removals not needed to bring the largest component to 1%",
                 false),
        path_key("order",
                 "for the strategy order: a file with one node's name, or a link's two, a line"),
        count_key("radius", "the radius of collective influence", {.min = 1, .max = 100}, 2),
        count_key("batch", "removals between recalculations, for any recalculated score but degree",
                  {.min = 1, .max = kMaxEdges}, 1),
        count_key("candidates",
                  "efficiency_greedy tries only this many nodes or links of a component, those of "
                  "highest betweenness; all without it",
                  {.min = 1, .max = kMaxEdges}),
    };
    for (const Score& score : scores()) keys = joined({keys, score.parameters});
    return keys;
  }();
  return parameters;
}

std::span<const Strategy> strategies() {
  static const std::vector<Strategy> all = [] {
    std::vector<Strategy> list;
    for (const Recipe& recipe : all_recipes()) {
      list.push_back({recipe.name, recipe.help, recipe.advice, recipe.uses_seed,
                      std::bind_front(plan, recipe), std::bind_front(make_order, recipe),
                      recipe.work, recipe.label, recipe.citation});
    }
    return list;
  }();
  return all;
}

const Strategy& find_strategy(std::string_view name) {
  return find_named("strategy", name, strategies());
}

}  // namespace netfray
