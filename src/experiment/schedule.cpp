#include "experiment/schedule.hpp"

#include <algorithm>
#include <ranges>
#include <valarray>

#include "backend/batching.hpp"

namespace netfray {
namespace {

// As shares of the host's memory, of the GPU's, and of a batch by the tightest of its limits.
enum Limit { kHost, kDevice, kBatch };
using Footprint = std::valarray<double>;

// Two batches fit in half the memory, and the units of one end, and are saved, in good time.
Footprint footprint(const Plan& plan, const Unit& unit, const Resources& resources) {
  const auto share = [](double part, double whole) { return part > 0 ? part / whole : 0; };
  const MemoryNeed need = unit_memory(plan, unit, resources.backend);
  const double host = share(need.host, resources.memory.host);
  if (!resources.backend.gpu) return {host, 0, 1};
  const double device = share(need.device, resources.memory.device);
  const Outline& outline = plan.sources[unit.source].preview.outline;
  const Cost& cost = unit.task->cost;
  return {
      host, device,
      std::max({1.0 / kMostBatchMembers, share(outline.nodes + outline.edges, kMostBatchItems),
                4 * host, 4 * device,
                share(cost.seconds / resources.speed(cost), plan.settings.real("save_every"))})};
}

// Each with what it needs in all. Needs below `small` count as that.
std::vector<std::pair<DrawBatch, Footprint>> in_batches(const Plan& plan, std::vector<Draw> draws,
                                                        const Resources& resources, double small) {
  std::map<const Task*, Footprint> by_task;
  std::multimap<double, std::pair<Draw, Footprint>> by_need;
  for (Draw& draw : draws) {
    Footprint most(3);
    for (const std::size_t u : draw) {
      const auto [known, is_new] = by_task.try_emplace(plan.units[u].task.get());
      if (is_new) known->second = footprint(plan, plan.units[u], resources);
      for (const Limit i : {kHost, kDevice, kBatch}) most[i] = std::max(most[i], known->second[i]);
    }
    by_need.emplace(std::max(most[kHost], small), std::pair(std::move(draw), most));
  }
  std::vector<std::pair<DrawBatch, Footprint>> batches;
  for (auto& [draw, each] : std::views::values(by_need)) {
    const double at_once = std::clamp<double>(std::floor(1 / each[kBatch]), 1, draw.size());
    if (batches.empty() || batches.back().second[kBatch] + each[kBatch] * draw.size() > 1)
      batches.emplace_back(DrawBatch{}, Footprint(3));
    auto& [batch, sum] = batches.back();
    batch.units_at_once += static_cast<std::size_t>(at_once);
    sum += each * Footprint{at_once, at_once, static_cast<double>(draw.size())};
    batch.draws.push_back(std::move(draw));
  }
  return batches;
}

}  // namespace

RankUnits share_out(const Plan& plan, std::span<const std::size_t> units, const Team& team) {
  const auto cost = [&](std::size_t u) -> const Cost& { return plan.units[u].task->cost; };
  double total = 0;
  for (const std::size_t u : units) total += cost(u).seconds;
  std::vector<std::size_t> longest_first(units.begin(), units.end());
  std::ranges::stable_sort(longest_first, std::greater(),
                           [&](std::size_t u) { return cost(u).seconds; });

  RankUnits shares;
  std::vector<double> load(team.size);
  for (const std::size_t u : longest_first) {
    if (team.size > 1 && cost(u).divisible > 1.01 * total / team.size) {
      shares.joint.push_back(u);
      continue;
    }
    const auto idlest = std::ranges::min_element(load);
    *idlest += cost(u).seconds + 1e-3;
    if (idlest - load.begin() == team.rank) shares.own.push_back(u);
  }
  std::ranges::sort(shares.joint);
  std::ranges::sort(shares.own);
  return shares;
}

std::vector<std::vector<std::size_t>> in_rounds(const Plan& plan,
                                                std::span<const std::size_t> units) {
  constexpr std::size_t kRealizations = 1024;
  std::vector<std::vector<std::size_t>> rounds;
  for (const std::size_t u : units) {
    const std::size_t round = plan.units[u].realization / kRealizations;
    rounds.resize(std::max(rounds.size(), round + 1));
    rounds[round].push_back(u);
  }
  return rounds;
}

std::vector<Draw> by_draw(const Plan& plan, std::span<const std::size_t> units) {
  std::vector<Draw> draws;
  const Unit* last = nullptr;
  for (const std::size_t u : units) {
    const Unit& unit = plan.units[u];
    // Units of a file that is in memory share nothing, and so may run side by side.
    const Source& source = plan.sources[unit.source];
    const bool drawn = !source.at_hand();
    if (last == nullptr || !drawn || unit.analysis == nullptr || last->source != unit.source ||
        last->realization != unit.realization)
      draws.emplace_back();
    draws.back().push_back(u);
    last = &unit;
  }
  return draws;
}

std::vector<Wave> in_waves(const Plan& plan, std::vector<Draw> draws, const Resources& resources) {
  const std::size_t threads = resources.backend.workers.threads();
  std::vector<Wave> waves;
  const double small = 16e6 / static_cast<double>(resources.memory.host);
  double least = 0;
  for (auto& [batch, need] : in_batches(plan, std::move(draws), resources, small)) {
    // Enough to keep the threads busy, and on a GPU one more, which the host prepares meanwhile.
    const std::size_t wanted =
        (threads + batch.units_at_once - 1) / batch.units_at_once + (resources.backend.gpu ? 1 : 0);
    const double host = std::max(need[kHost], small);
    const auto limit = static_cast<std::size_t>(
        std::clamp<double>(0.5 / std::max(host, need[kDevice]), 1, wanted));
    if (host > 2 * least || limit != waves.back().at_once) {
      waves.push_back({.at_once = limit});
      least = host;
    }
    waves.back().batches.push_back(std::move(batch));
  }
  return waves;
}

}  // namespace netfray
