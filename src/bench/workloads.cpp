#include "bench/workloads.hpp"

#include "netfray/betweenness.hpp"
#include "netfray/metrics.hpp"
#include "netfray/models.hpp"
#include "netfray/orders.hpp"
#include "netfray/s1.hpp"
#include "netfray/vulnerability.hpp"
#include "netfray/weighted.hpp"

namespace netfray {
namespace {

constexpr double kEnsembleSize = 200;

Trial sampling(const Network& network, const std::string& sampler) {
  if (!network.hidden) return {};
  const Model& model = find_model("s1");
  const Values values{{"nodes", static_cast<double>(network.graph.nodes)}, {"sampler", sampler}};
  const Sampler method = sampler == "pairs" ? Sampler::pairs : Sampler::linear;
  return {model.plan(resolve(model.parameters, values), {}).cpu_seconds,
          [&network, method](const Backend& backend) -> Answer {
            return link_nodes(*network.hidden, method, {}, backend);
          }};
}

// From the parameters to compressed rows, calibration included.
Trial generation(const Network& network) {
  if (!network.hidden) return {};
  const Model& model = find_model("s1");
  const Values values =
      resolve(model.parameters, {{"nodes", static_cast<double>(network.graph.nodes)}});
  return {model.plan(values, {}).cpu_seconds, [&model, values](const Backend& backend) -> Answer {
            return adjacency(model.draw(values, {}, backend).graph).targets;
          }};
}

double counting_seconds(const Network& network, const Request& request) {
  return count_cpu_seconds(measured_outline(network.graph), request);
}

Trial intact(const Network& network, const Request& request) {
  return {counting_seconds(network, request),
          [&network, request](const Backend& backend) -> Answer {
            return count(backend, std::vector{Job{&network.graph}}, request);
          }};
}

// An attack as a user's config asks for it, so that planning, batching and tables are timed too.
Trial experiment(const Network& network, Values attack, double realizations, double seconds) {
  attack.insert({{"kind", "attack"}, {"robustness", "none"}});
  const std::shared_ptr<const Network> borrowed(&network, [](const Network*) {});
  const Config config{.settings = {{"realizations", realizations}},
                      .networks = {{.network = borrowed}},
                      .analyses = {std::move(attack)}};
  return {seconds, [config](const Backend& backend) -> Answer {
            Config placed = config;
            placed.settings["backend"] = backend.gpu ? "gpu" : "cpu";
            return run_experiment(placed, {.workers = backend.workers}).tables;
          }};
}

Trial ensemble(const Network& network) {
  return experiment(network,
                    {{"by", "random"}, {"fractions", "0.01"}, {"metrics", "global_efficiency"}},
                    kEnsembleSize, kEnsembleSize * counting_seconds(network, {.distances = true}));
}

Trial failures(const Network& network, const List& observed, const Request& request) {
  constexpr double kCostInIntactNetworks = 20 / 3.0;
  return experiment(network,
                    {{"by", "random"}, {"fractions", "0:0.95:0.05"}, {"metrics", observed}}, 1,
                    kCostInIntactNetworks * counting_seconds(network, request));
}

Trial whole_attack(const Network& network) {
  List unweighted;
  for (const Metric& metric : metrics()) {
    if (metric.basis <= Basis::distances) unweighted.emplace_back(metric.name);
  }
  return failures(network, unweighted, {.neighbourhoods = true, .distances = true});
}

Trial along_lengths(const Network& network, WeightedRequest request) {
  const Graph& graph = network.graph;
  if (!graph.weighted()) return {};
  return {weighted_cpu_seconds(measured_outline(graph), request),
          [&graph, request](const Backend& backend) -> Answer {
            const WeightedEfficiency found = weighted_efficiency(backend, graph, {}, request).at(0);
            return std::vector{found.global, found.local};
          }};
}

Trial one_betweenness(const Network& network) {
  const Graph& graph = network.graph;
  return {find_score("betweenness").seconds({}, measured_outline(graph)),
          [&graph](const Backend& backend) -> Answer { return betweenness(backend, graph); }};
}

Trial betweenness_attack(const Network& network) {
  const Strategy& strategy = find_strategy("betweenness_recalculated");
  return experiment(
      network, {{"by", std::string(strategy.name)}, {"metrics", "giant_nodes"}}, 1,
      strategy.plan(resolve(order_parameters(), {}), measured_outline(network.graph)));
}

Trial vulnerability(const Network& network, bool links) {
  const Graph& graph = network.graph;
  return {find_score("efficiency_drop")
              .seconds({{"remove", links ? "links" : "nodes"}}, measured_outline(graph)),
          [&graph, links](const Backend& backend) -> Answer {
            return efficiency_drops(backend, graph, links);
          }};
}

constexpr Workload kWorkloads[] = {
    {"s1_pairs", [](const Network& network) { return sampling(network, "pairs"); }},
    {"s1_linear", [](const Network& network) { return sampling(network, "linear"); }},
    {"s1_whole", generation},
    {"distances", [](const Network& network) { return intact(network, {.distances = true}); }},
    {"ensemble", ensemble},
    {"triangles", [](const Network& network) { return intact(network, {.triangles = true}); }},
    {"local_efficiency",
     [](const Network& network) { return intact(network, {.neighbourhoods = true}); }},
    {"attack_distances",
     [](const Network& network) {
       return failures(network, {"global_efficiency"}, {.distances = true});
     }},
    {"attack", whole_attack},
    {"betweenness", one_betweenness},
    {"betweenness_attack", betweenness_attack},
    {"vulnerability", [](const Network& network) { return vulnerability(network, false); }},
    {"link_vulnerability", [](const Network& network) { return vulnerability(network, true); }},
    {"weighted_distances",
     [](const Network& network) { return along_lengths(network, {.local = false}); }},
    {"weighted_local_efficiency",
     [](const Network& network) { return along_lengths(network, {.global = false}); }}};

}  // namespace

std::span<const Workload> workloads() { return kWorkloads; }

}  // namespace netfray
