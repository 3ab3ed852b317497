#include <algorithm>
#include <numeric>

#include "backend/betweenness.hpp"
#include "backend/paths/trees.hpp"
#include "compute/rounds.hpp"
#include "compute/ties.hpp"
#include "compute/trees.hpp"
#include "graph/components.hpp"
#include "netfray/scores.hpp"
#include "netfray/vulnerability.hpp"
#include "scores/losses.hpp"

namespace netfray {
namespace {

double counting_seconds(const Outline& outline, Count items) {
  return (2e-5 + count_cpu_seconds(outline, {.distances = true})) * (items + 1);
}

Wide closeness(const StepCounts& step) {
  Wide sum = 0;
  for (const std::vector<Count>* pairs : {&step.giant_pairs, &step.other_pairs}) {
    for (Count d = 1; d < pairs->size(); ++d) sum += Wide{(*pairs)[d]} * fixed_inverse(d);
  }
  return sum;
}

}  // namespace

std::vector<Wide> losses_by_counting(const Backend& backend, const Graph& graph, bool links,
                                     std::span<const Count> items, const Journal& journal) {
  const Job whole{GraphHandle::borrow(graph)};
  const Count per_call = std::clamp<Count>((1 << 23) / (graph.edges.size() + 1), 1, 4096);
  std::optional<Wide> intact;
  std::vector<Wide> lost;
  while (lost.size() < items.size()) {
    const auto call = [&] {
      std::vector<Job> jobs(std::min(per_call, items.size() - lost.size()), whole);
      for (Count j = 0; j < jobs.size(); ++j) {
        std::vector<Step>& life = links ? jobs[j].sequence.edge_life : jobs[j].sequence.node_life;
        life.assign(item_count(graph, links), 1);
        life[items[lost.size() + j]] = 0;
      }
      if (!intact) jobs.push_back(whole);
      auto counts = count(backend, jobs, {.distances = true});
      if (!intact) {
        intact = closeness(counts.back()[0]);
        counts.pop_back();
      }
      std::vector<Wide> some;
      some.reserve(counts.size());
      for (const auto& steps : counts) some.push_back(*intact - closeness(steps[0]));
      return some;
    };
    std::ranges::copy(journaled(journal, call), std::back_inserter(lost));
    journal.progress(static_cast<double>(lost.size()) / items.size());
  }
  return lost;
}

std::vector<double> losses(const Backend& backend, const Graph& graph, bool links,
                           std::span<const Count> items, double pairs, const Journal& journal) {
  if (!graph.plain()) return paths::tree_losses(backend, graph, links, items, pairs, journal);
  const double speed = backend.gpu_for(Work::distances) ? backend.speedup[Work::distances] : 1;
  const Outline outline = measured_outline(graph);
  const bool by_counting =
      counting_seconds(outline, items.size()) / speed < paths::tree_loss_seconds(outline);
  const std::vector<Wide> fixed = by_counting
                                      ? losses_by_counting(backend, graph, links, items, journal)
                                      : paths::hop_losses(backend.workers, graph, links, journal);
  std::vector<double> lost(items.size());
  for (Count i = 0; i < items.size(); ++i)
    lost[i] = static_cast<double>(fixed[by_counting ? i : items[i]]) / kFixedOne / pairs;
  return lost;
}

double losses_cpu_seconds(const Outline& outline, Count items) {
  if (!outline.plain()) return paths::tree_loss_seconds(outline);
  return std::min(counting_seconds(outline, items), paths::tree_loss_seconds(outline));
}

std::vector<double> efficiency_drops(const Backend& backend, const Graph& graph, bool links,
                                     const Journal& journal) {
  check_graph(graph);
  const std::vector<Component> components = components_without(graph, links, {}, backend.workers);
  const auto seconds = [](const Component& component) {
    return losses_cpu_seconds(outline_of(component.graph), component.items.size());
  };
  const double total =
      std::transform_reduce(components.begin(), components.end(), 0.0, std::plus(), seconds);
  const double pairs = paths::all_pairs(graph);
  std::vector<double> drops(item_count(graph, links));
  double done = 0;
  for (const Component& component : components) {
    backend.workers.throw_if_stopped();
    std::vector<Count> all(component.items.size());
    std::iota(all.begin(), all.end(), 0);
    const Journal part = part_of(journal, done / total, (done + seconds(component)) / total);
    const std::vector<double> lost =
        losses(backend_for(component, backend), component.graph, links, all, pairs, part);
    for (const Count i : all) drops[component.items[i]] = lost[i];
    done += seconds(component);
  }
  if (!graph.plain()) level_ties(drops, backend.workers);
  return drops;
}

Count efficiency_drop_bytes(const Outline& outline) {
  constexpr Count kWhileCounting = 64 << 20;  // 2^23 lives, twice
  const Count rows = outline.plain() ? std::min(outline.nodes, paths::kLargestDistanceTable) : 0;
  return std::max(kWhileCounting, 3 * rows * rows);
}

Score efficiency_drop_score() {
  return {.name = "efficiency_drop",
          .help = "drop in global efficiency",
          .citation = {"Vulnerability",
                       "V. Latora, M. Marchiori, Phys. Rev. E 71, 015103 (2005). "
                       "doi:10.1103/PhysRevE.71.015103"},
          .takes_links = true,
          .work = Work::distances,
          .advice = "an attack by betweenness_initial ranks nodes or links far sooner",
          .seconds =
              [](const Values& values, const Outline& outline) {
                return losses_cpu_seconds(
                    outline, values.is("remove", "links") ? outline.edges : outline.nodes);
              },
          .compute =
              [](const ScoreCall& call) {
                return efficiency_drops(call.backend, call.graph, call.links, call.journal);
              }};
}

}  // namespace netfray
