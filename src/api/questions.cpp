#include <fmt/format.h>

#include "experiment/resources.hpp"
#include "netfray/netfray.hpp"
#include "netfray/scores.hpp"

namespace netfray {
namespace {

Config config_of(const Settings& settings) {
  return {.settings = {{"seed", std::to_string(settings.seed)},
                       {"realizations", static_cast<double>(settings.realizations)},
                       {"backend", settings.backend}}};
}

template <class Items>
void add_list(Values& keys, const char* key, const Items& items) {
  List texts;
  for (const auto& item : items) texts.push_back(fmt::to_string(item));
  if (!texts.empty()) keys[key] = texts;
}

template <class Call>
auto on_chosen_backend(const Cost& cost, const Settings& settings, const Call& call) {
  Resources resources =
      choose_resources(resolve(setting_parameters(), config_of(settings).settings),
                       {.seconds = cost.by_work}, settings.run.workers.value_or(Workers()), {});
  return with_fallback(resources, settings.run, [&] { return call(resources.backend); });
}

}  // namespace

Table analyze(const NetworkRef& network, const std::string& kind, Values keys,
              const Settings& settings) {
  const std::string& table =
      find_named("kind of analysis", kind, analysis_kinds()).tables.front().name;
  keys["kind"] = kind;
  Config config = config_of(settings);
  config.networks = {{.network = network.network}};
  config.analyses = {std::move(keys)};
  return std::move(run_experiment(config, settings.run).tables[table]);
}

std::optional<double> metric(const NetworkRef& network, const std::string& name,
                             const Settings& settings) {
  const Table table = analyze(network, "measure", {{"metrics", List{name}}}, settings);
  return number(table.column(name).front());
}

double global_efficiency(const NetworkRef& network, const Settings& settings) {
  return *metric(network, "global_efficiency", settings);
}

double local_efficiency(const NetworkRef& network, const Settings& settings) {
  return *metric(network, "local_efficiency", settings);
}

std::vector<double> node_scores(const NetworkRef& network, const std::string& name,
                                const Settings& settings) {
  const Score& score = find_score(name);
  const Graph& graph = network.network->graph;
  const Values values = defaults(score.parameters);
  Cost cost;
  cost.add(score.seconds(values, measured_outline(graph)), work_on(outline_of(graph), score.work));
  return on_chosen_backend(cost, settings, [&](const Backend& backend) {
    return score({.graph = graph, .backend = backend, .values = values});
  });
}

std::vector<NodeTriangles> node_triangles(const NetworkRef& network, const Settings& settings) {
  const Graph& graph = network.network->graph;
  Cost cost;
  cost.add(count_cpu_seconds(outline_of(graph), {.triangles = true}), Work::triangles);
  return on_chosen_backend(cost, settings,
                           [&](const Backend& backend) { return triangles(backend, graph); });
}

Table attack(const NetworkRef& network, const AttackOptions& options, const Settings& settings) {
  Values keys = options.more;
  keys["by"] = options.by;
  if (options.links) keys["remove"] = "links";
  add_list(keys, "fractions", options.fractions);
  add_list(keys, "removed", options.removed);
  add_list(keys, "metrics", options.metrics);
  return analyze(network, "attack", std::move(keys), settings);
}

}  // namespace netfray
