#include "cli/workloads.hpp"

#include "netfray/betweenness.hpp"
#include "netfray/models.hpp"
#include "netfray/s1.hpp"
#include "netfray/vulnerability.hpp"

namespace netfray::cli {
namespace {

constexpr Step kAttackSteps = 20;
constexpr std::size_t kEnsembleSize = 200;

Outline outline(const Network& network) {
  return {network.graph.nodes, network.graph.edges.size()};
}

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

Trial counting(const std::vector<Job>& jobs, const Request& request, double steps) {
  const Graph& graph = *jobs.front().graph.on_host();
  return {steps * count_cpu_seconds(graph.nodes, graph.edges.size(), request),
          [=](const Backend& backend) -> Answer { return count(backend, jobs, request); }};
}

Trial intact(const Network& network, const Request& request) {
  return counting({{&network.graph}}, request, 1);
}

Trial ensemble(const Network& network) {
  return counting(std::vector(kEnsembleSize, Job{&network.graph}), {.distances = true},
                  kEnsembleSize);
}

Trial failures(const Network& network, const Request& request) {
  const Order order =
      find_strategy("random").order(resolve(order_parameters(), {}), network, {}, {});
  std::vector<Count> removed(kAttackSteps);
  for (Step step = 0; step < kAttackSteps; ++step)
    removed[step] = order.items.size() * step / kAttackSteps;
  return counting({{&network.graph, removal_sequence(network.graph, order, removed, Workers())}},
                  request, kAttackSteps / 3.0);
}

Trial one_betweenness(const Network& network) {
  const Graph& graph = network.graph;
  return {betweenness_cpu_seconds(graph.nodes, graph.edges.size()),
          [&graph](const Backend& backend) -> Answer { return betweenness(backend, graph); }};
}

Trial betweenness_attack(const Network& network) {
  const Strategy& strategy = find_strategy("betweenness_recalculated");
  const Values values = resolve(order_parameters(), {});
  return {strategy.plan(values, outline(network)), [&, values](const Backend& backend) -> Answer {
            return strategy.order(values, network, {}, backend);
          }};
}

Trial vulnerability(const Network& network) {
  const Graph& graph = network.graph;
  return {efficiency_drops_cpu_seconds(graph.nodes, graph.edges.size(), false),
          [&graph](const Backend& backend) -> Answer {
            return efficiency_drops(backend, graph, false);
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
     [](const Network& network) { return failures(network, {.distances = true}); }},
    {"attack",
     [](const Network& network) {
       return failures(network, {.neighbourhoods = true, .distances = true});
     }},
    {"betweenness", one_betweenness},
    {"betweenness_attack", betweenness_attack},
    {"vulnerability", vulnerability}};

}  // namespace

std::span<const Workload> workloads() { return kWorkloads; }

}  // namespace netfray::cli
