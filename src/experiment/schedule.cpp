#include "experiment/schedule.hpp"

#include <algorithm>

namespace netfray {
namespace {

// Each unit of a batch has a thread. Some millions of nodes and edges fill any card.
constexpr double kMostBatchUnits = 256;
constexpr double kMostBatchItems = 1 << 23;

struct Footprint {
  MemoryNeed memory{};
  double fill = 0;  // the share of a batch, by the tightest of its limits
};

class Footprints {
 public:
  Footprints(const Plan& plan, const Resources& resources) : plan_(plan), resources_(resources) {}

  // Of the largest unit.
  Footprint of(const Draw& draw) {
    Footprint most;
    for (const std::size_t u : draw) {
      const auto [known, is_new] = by_task_.try_emplace(plan_.units[u].task.get());
      if (is_new) known->second = work_out(plan_.units[u]);
      const auto [memory, fill] = known->second;
      most = {
          {std::max(most.memory.host, memory.host), std::max(most.memory.device, memory.device)},
          std::max(most.fill, fill)};
    }
    return most;
  }

 private:
  // Two batches fit in half the memory, and the units of one end, and are saved, in good time.
  Footprint work_out(const Unit& unit) const {
    const MemoryNeed memory = unit_memory(plan_, unit, resources_.backend);
    if (!resources_.backend.gpu) return {memory, 1};
    const Outline& outline = plan_.sources[unit.source].preview.outline;
    const Cost& cost = unit.task->cost;
    return {
        memory,
        std::max(
            {1 / kMostBatchUnits,
             static_cast<double>(outline.nodes + outline.edges) / kMostBatchItems,
             4 * static_cast<double>(memory.host) / static_cast<double>(resources_.memory.host),
             4 * static_cast<double>(memory.device) / static_cast<double>(resources_.memory.device),
             cost.seconds / resources_.speed(cost) / plan_.settings.real("save_every")})};
  }

  const Plan& plan_;
  const Resources& resources_;
  std::map<const Task*, Footprint> by_task_;
};

// Each with what it needs in all.
std::vector<std::pair<DrawBatch, Footprint>> in_batches(const Plan& plan, std::vector<Draw> draws,
                                                        const Resources& resources) {
  constexpr Count kSmall = 16 << 20;
  Footprints footprints(plan, resources);
  std::ranges::stable_sort(draws, {}, [&](const Draw& draw) {
    return std::max(footprints.of(draw).memory.host, kSmall);
  });
  std::vector<std::pair<DrawBatch, Footprint>> batches;
  for (Draw& draw : draws) {
    const Footprint each = footprints.of(draw);
    const auto fitting = static_cast<std::size_t>(std::max(1 / each.fill, 1.0));
    const std::size_t at_once = std::min(draw.size(), fitting);
    const double fill = each.fill * static_cast<double>(draw.size());
    if (batches.empty() || batches.back().second.fill + fill > 1)
      batches.push_back({{.units_at_once = 0}, {}});
    auto& [batch, sum] = batches.back();
    batch.draws.push_back(std::move(draw));
    batch.units_at_once += at_once;
    sum = {{sum.memory.host + at_once * each.memory.host,
            sum.memory.device + at_once * each.memory.device},
           sum.fill + fill};
  }
  for (auto& [batch, sum] : batches) sum.memory.host = std::max(sum.memory.host, kSmall);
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

std::vector<Draw> by_draw(const Plan& plan, std::span<const std::size_t> units) {
  std::vector<Draw> draws;
  const Unit* last = nullptr;
  for (const std::size_t u : units) {
    const Unit& unit = plan.units[u];
    // Units of a file that is in memory share nothing, and so may run side by side.
    const Source& source = plan.sources[unit.source];
    const bool drawn = source.random() || !source.preview.network;
    if (last == nullptr || !drawn || last->source != unit.source ||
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
  Count least = 0;
  for (auto& [batch, need] : in_batches(plan, std::move(draws), resources)) {
    // Enough to keep the threads busy, and on a GPU one more, which the host prepares meanwhile.
    const std::size_t wanted =
        (threads + batch.units_at_once - 1) / batch.units_at_once + (resources.backend.gpu ? 1 : 0);
    const std::size_t limit = std::clamp<Count>(
        std::min(
            resources.memory.host / 2 / need.memory.host,
            need.memory.device > 0 ? resources.memory.device / 2 / need.memory.device : wanted),
        1, wanted);
    if (need.memory.host > 2 * least || limit != waves.back().at_once) {
      waves.push_back({.at_once = limit});
      least = need.memory.host;
    }
    waves.back().batches.push_back(std::move(batch));
  }
  return waves;
}

}  // namespace netfray
