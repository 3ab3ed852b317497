// The strategies of an attack: two for each score, and those that follow no score or have a quicker
// method of their own.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/refuse.hpp"
#include "core/text.hpp"
#include "graph/attributes.hpp"
#include "netfray/io.hpp"
#include "netfray/orders.hpp"
#include "processes/methods.hpp"
#include "processes/recalculated.hpp"
#include "scores/losses.hpp"

namespace netfray {
namespace {

using Call = const OrderCall&;

// A pass that follows links from node to node, and so misses the cache in a large graph.
double walk_seconds(const Values& values, const Outline& outline) {
  return std::clamp(outline.nodes / 1e5, 1.0, 8.0) * linear_seconds(values, outline);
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

Recalculation recalculation(const Values& values, Count enough = kMaxEdges) {
  const auto limit = [&](std::string_view key) {
    return values.contains(key) ? values.count(key) : 0;
  };
  return {.links = values.is("remove", "links"),
          .within_giant = values.is("within", "giant"),
          .batch = values.count("batch"),
          .sources = static_cast<Node>(limit("betweenness_sources")),
          .candidates = limit("candidates"),
          .enough = enough};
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
         (losses_cpu_seconds(outline, limited ? how.candidates : items) +
          (limited ? find_score("betweenness").seconds(values, outline) : 0));
}

// Enough of the network to find its nodes, or its links, by their names.
Network named(Call a) {
  return {a.links ? a.graph() : Graph{a.network.graph().nodes()},
          a.network.names(),
          {},
          a.network.facts()};
}

std::vector<Count> given_order(const Values& values, const Network& network) {
  return read_order(values.text("order"), network, values.is("remove", "links"));
}

std::optional<Node> start_of(const Values& values, const Network& network) {
  if (!values.contains("start")) return {};
  return find_node(network, values.text("start"));
}

NodePositions positions_with_start(const Values& values, const Network& network) {
  NodePositions positions(network, "the strategy \"nearest\"");
  if (const std::optional<Node> start = start_of(values, network); start && !positions.has(*start))
    refuse("\"start\" is {}, which has no position", in_quotes(values.text("start")));
  return positions;
}

std::vector<double> attribute_negated(const Values& values, const Network& network) {
  if (!values.contains("attribute"))
    throw InputError(R"(the strategy "attribute" needs one: set "attribute" (--attribute COLUMN))");
  std::vector<double> numbers = numbers_of(network, values.text("attribute"));
  std::ranges::transform(numbers, numbers.begin(), std::negate());
  return numbers;
}

template <auto kRead>
void try_to(const Values& values, const Network& network) {
  kRead(values, network);
}

List keys_of(const Score& score) {
  List keys;
  for (const Parameter& parameter : score.parameters) keys.emplace_back(parameter.key);
  return keys;
}

Strategy initial_by(const Score& score) {
  return {.name = fmt::format("{}_initial", score.name),
          .label = fmt::format("initial {}", score.name),
          .help = fmt::format("highest {} in the intact network first", score.help),
          .advice = score.advice,
          .citation = score.citation,
          .need = score.need,
          .takes_links = score.takes_links,
          .keys = keys_of(score),
          .work = score.work,
          .seconds = score.seconds,
          .items = [&score](Call a) {
            const Stream sample = a.seed.stream(Purpose::betweenness_sources);
            return highest_first(score({a.graph(), a.backend, a.links,
                                        only(score.parameters, a.values), a.journal, sample}),
                                 a.seed, a.workers);
          }};
}

Strategy recalculated_by(const Score& score) {
  Strategy strategy = initial_by(score);
  strategy.name = fmt::format("{}_recalculated", score.name);
  strategy.label = fmt::format("recalculated {}", score.name);
  strategy.help = fmt::format("always the highest {} in what is left", score.help);
  strategy.advice = "--batch 100 would find the order far sooner";
  strategy.recalculated = true;
  strategy.keys.emplace_back("batch");
  strategy.seconds = [&score](const Values& v, const Outline& o) {
    return searches(v, o) * score.seconds(v, o);
  };
  strategy.items = [&score](Call a) {
    return by_current_score(a.graph(), score, only(score.parameters, a.values),
                            recalculation(a.values, a.enough), a.seed, a.backend, a.journal);
  };
  return strategy;
}

void take_quicker_methods(std::vector<Strategy>& all) {
  const auto named = [&](std::string_view name) -> Strategy& {
    return *std::ranges::find(all, name, &Strategy::name);
  };
  named("degree_initial").items = [](Call a) {  // the edges may stay on a GPU
    return by_degree(degrees(a.backend, a.network.graph()), a.seed, a.workers);
  };

  Strategy& degree = named("degree_recalculated");
  degree.advice = {};
  degree.keys = {};
  degree.seconds = walk_seconds;
  degree.items = [](Call a) { return by_current_degree(a.graph(), a.seed, a.workers); };

  Strategy& central = named("betweenness_recalculated");
  central.advice = "--betweenness-sources 256 or --batch 100 would find the order far sooner";
  central.items = [](Call a) {
    return by_current_betweenness(a.network.graph(), recalculation(a.values, a.enough), a.seed,
                                  a.backend, a.journal);
  };

  Strategy& greedy = named("efficiency_drop_recalculated");
  greedy.name = "efficiency_greedy";
  greedy.label = "greedy efficiency";
  greedy.advice = "--candidates 10 or --batch 100 would find the order far sooner";
  greedy.keys = {"batch", "candidates", "betweenness_sources"};
  greedy.seconds = plan_greedy;
  greedy.items = [](Call a) {
    return by_current_loss(a.graph(), recalculation(a.values, a.enough), a.seed, a.backend,
                           a.journal);
  };
}

std::vector<Strategy> all_strategies() {
  std::vector<Strategy> all{
      {.name = "random",
       .help = "failures: a uniformly random order",
       .takes_links = true,
       .items =
           [](Call a) {
             return shuffled(a.links ? a.network.graph().edges() : a.network.graph().nodes(),
                             a.seed.stream(Purpose::removal_order), a.workers);
           }},
      {.name = "order",
       .label = "given order",
       .help = "your own order, from a file",
       .uses_seed = false,
       .takes_links = true,
       .keys = {"order"},
       .seconds = plan_given,
       .check = try_to<given_order>,
       .items = [](Call a) { return given_order(a.values, named(a)); }},
      {.name = "collective_influence",
       .help = "always the highest collective influence: hubs with hubs at a given radius",
       .advice = "a smaller --radius would find the order sooner",
       .citation = {"Collective influence",
                    "F. Morone, H. A. Makse, Nature 524, 65 (2015). doi:10.1038/nature14604"},
       .recalculated = true,
       .ignores_directions = true,
       .keys = {"radius"},
       .seconds = plan_influence,
       .items =
           [](Call a) {
             return by_collective_influence(a.graph(), a.values.count("radius"), a.seed, a.workers);
           }},
      {.name = "core_hd",
       .label = "CoreHD",
       .help = "always the highest degree in the 2-core, then the middle of the largest tree",
       .citation =
           {"CoreHD",
            "L. Zdeborová, P. Zhang, H.-J. Zhou, Sci. Rep. 6, 37954 (2016). doi:10.1038/srep37954"},
       .recalculated = true,
       .ignores_directions = true,
       .seconds = [](const Values& v, const Outline& o) { return 4 * walk_seconds(v, o); },
       .items = [](Call a) { return by_core_degree(a.graph(), a.seed, a.workers); }},
      {.name = "localized",
       .help = "damage that spreads along links from one node",
       .ignores_directions = true,
       .keys = {"start"},
       .seconds = walk_seconds,
       .check = try_to<start_of>,
       .items =
           [](Call a) {
             return by_shells(a.graph(), start_of(a.values, named(a)), a.seed, a.workers);
           }},
      {.name = "nearest",
       .help = "a growing disk around one node, by the nodes' positions",
       .need = Need::positions,
       .keys = {"start"},
       .check = try_to<positions_with_start>,
       .items =
           [](Call a) {
             const Network& network = a.network.about();
             return by_distance(positions_with_start(a.values, network),
                                start_of(a.values, network), a.seed, a.workers);
           }},
      {.name = "attribute",
       .help = "highest first by a number that is known of the nodes",
       .keys = {"attribute"},
       .check = try_to<attribute_negated>,
       .items =
           [](Call a) {
             return lowest_first(attribute_negated(a.values, a.network.about()), a.seed, a.workers);
           }},
      {.name = "localized_arc",
       .help = "a growing arc of the hidden circle, around a random point",
       .need = Need::circle,
       .items = [](Call a) { return by_arc(a.network.hidden()->angle, a.seed, a.workers); }}};
  for (const Score& score : scores())
    all.insert(all.end(), {initial_by(score), recalculated_by(score)});
  take_quicker_methods(all);
  return all;
}

}  // namespace

double Strategy::plan(const Values& values, const Outline& outline) const {
  if (values.is("remove", "links") && !takes_links) {
    List able;
    for (const Strategy& other : strategies()) {
      if (other.takes_links) able.push_back(other.name);
    }
    refuse(R"(the strategy "{}" ranks nodes, but "remove" is links; links go by: {})", name,
           fmt::join(able, ", "));
  }
  require(need, outline, fmt::format("the strategy \"{}\"", name));
  return seconds(values, outline) +
         (values.flag("reinsert") ? 2 * walk_seconds(values, outline) : 0);
}

List Strategy::idle_keys(const Values& values) const {
  List idle;
  for (const Parameter& parameter : order_parameters()) {
    const std::string_view key = parameter.key;
    // Betweenness picks the candidates, if there are any.
    const bool needs_candidates =
        key == "betweenness_sources" && std::ranges::count(keys, "candidates") > 0;
    const bool is_read =
        key == "remove" || key == "reinsert" || (key == "within" && recalculated) ||
        (std::ranges::count(keys, key) > 0 && (!needs_candidates || values.contains("candidates")));
    if (!is_read) idle.emplace_back(key);
  }
  return idle;
}

Order Strategy::order(const Values& values, const HeldNetwork& network, const Seed& seed,
                      const Backend& backend, const Journal& journal, Count most) const {
  const GraphHandle& graph = network.graph();
  plan(values, {.nodes = graph.nodes(),
                .edges = graph.edges(),
                .weighted = graph.weighted(),
                .on_circle = network.hidden() && network.hidden()->angle.size() == graph.nodes(),
                .directed = graph.directed(),
                .placed = axes_of(network.about()).has_value()});
  std::optional<HeldNetwork> links;
  if (ignores_directions && graph.directed()) {
    links.emplace(Network{.names = network.names()},
                  GraphHandle(skeleton(graph.host(backend), backend.workers)));
  }
  const bool confined = recalculated && values.is("within", "giant");
  const bool reinserted = values.flag("reinsert");
  const OrderCall call{values,  links ? *links : network,
                       seed,    backend,
                       journal, confined || reinserted ? kMaxEdges : most};
  Order found{call.links, items(call)};
  if (confined) found = within_giant(call.graph(), found, call.workers);
  if (reinserted) found = with_reinsertion(call.graph(), std::move(found), call.workers);
  if (reinserted && confined) found = within_giant(call.graph(), found, call.workers);
  found.items.resize(std::min<Count>(found.items.size(), most));
  return found;
}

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
        text_key("start", "the node where localized and nearest begin; a random one without it"),
        text_key("attribute", "for the strategy attribute: which of the nodes' attributes"),
        count_key("radius", "the radius of collective influence", {.min = 1, .max = 100}, 2),
        count_key("batch", "removals between recalculations, for any recalculated score but degree",
                  {.min = 1, .max = kMaxEdges}, 1),
        count_key("candidates",
                  "efficiency_greedy tries only this many nodes or links of a component, those of "
                  "highest betweenness; all without it",
                  {.min = 1, .max = kMaxEdges}),
    };
    for (const Score& score : scores()) keys = joined(keys, score.parameters);
    return keys;
  }();
  return parameters;
}

std::span<const Strategy> strategies() {
  static const std::vector<Strategy> all = all_strategies();
  return all;
}

const Strategy& find_strategy(std::string_view name) {
  return find_named("strategy", name, strategies());
}

}  // namespace netfray
