#include "kernels/counts/sweep_plan.cuh"
#include "kernels/pace.cuh"

namespace netfray::gpu {
namespace {

constexpr Count kSpareRows = 48;  // for a batch's rounding to warps, and what it keeps by source

void add_group(SweepPlan& plan, const ComponentRange& component, Node begin, Node end) {
  BatchGroup group{static_cast<Node>(plan.batches.size()), 0};
  for (Node first = begin; first < end; first += kSweepSources) {
    plan.batches.push_back({.first_node = component.first,
                            .nodes = component.nodes,
                            .hubs = component.hubs,
                            .wide = std::max(component.hubs, component.wide),
                            .first_row = static_cast<Node>(plan.rows),
                            .first_mark = static_cast<Node>(plan.marks),
                            .mark_bit = 1U << group.batches++,
                            .first_source = first,
                            .sources = std::min(end - first, Node{kSweepSources}),
                            .slot = component.slot});
    plan.rows += plan.batches.back().rows();
    plan.batch_arcs += component.arcs;
  }
  plan.groups.push_back(group);
  plan.marks += component.nodes;
  plan.group_arcs += component.arcs;
  plan.pairs += static_cast<double>(end - begin) * component.nodes;
}

}  // namespace

std::vector<SweepPlan> plan_sweeps(std::span<const SourceRange> ranges, const Limits& limits) {
  if (ranges.empty()) return {};
  const Count most_rows = std::min(limits.sweep_rows, usable_memory() / 4 * 3 / kSweepBytes);
  const auto most_arcs = static_cast<Count>(kArcsPerSecond * limits.launch_seconds *
                                            static_cast<double>(multiprocessors()));
  const auto fitting_batches = [&](const SweepPlan& plan, const ComponentRange& component) {
    const Count rows = plan.rows + plan.batches.size() * kSpareRows;
    return std::min((most_rows - std::min(rows, most_rows)) / (component.nodes + kSpareRows),
                    (most_arcs - std::min(plan.batch_arcs, most_arcs)) / (component.arcs + 1));
  };
  std::vector<SweepPlan> plans(1);
  for (const auto& [component, begin, end] : ranges) {
    for (Node first = begin; first < end;) {
      // A group costs the same however few batches it has, so it is cut only to fit an empty sweep.
      const Count wanted = std::min<Count>(divide_up(end - first, kSweepSources), kWarp);
      if (!plans.back().batches.empty() && fitting_batches(plans.back(), component) < wanted)
        plans.emplace_back();
      const Count batches = std::clamp<Count>(fitting_batches(plans.back(), component), 1, wanted);
      const Node next = std::min<Count>(first + batches * kSweepSources, end);
      add_group(plans.back(), component, std::exchange(first, next), next);
    }
  }
  return plans;
}

}  // namespace netfray::gpu
