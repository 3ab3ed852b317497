#include "experiment/resources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <thread>

#include "backend/choice.hpp"
#include "core/machine.hpp"
#include "core/refuse.hpp"
#include "core/text.hpp"

namespace netfray {
namespace {

// Why some unit does not fit; empty if all do.
std::string misfit(const Plan& plan, const Backend& backend, Count MemoryNeed::* where,
                   Count free) {
  for (const Unit& unit : plan.units) {
    if (unit.realization > 0) continue;
    const Count need = unit_memory(plan, unit, backend).*where;
    if (need <= free) continue;
    const Source& source = plan.sources[unit.source];
    return fmt::format(
        "the network {}, of {} nodes and about {} edges, needs {:.3g} GB of {} memory, but {:.3g} "
        "GB is free{}",
        in_quotes(source.name), source.preview.outline.nodes, source.preview.outline.edges,
        static_cast<double>(need) / 1e9, where == &MemoryNeed::host ? "host" : "GPU",
        static_cast<double>(free) / 1e9,
        where == &MemoryNeed::host ? "; " + unit.task->cost.memory_advice : "");
  }
  return {};
}

GpuDemand gpu_demand(const Plan& plan, const Team& team) {
  GpuDemand demand{.misfit = [&plan](const Backend& backend, Count free) {
    return misfit(plan, backend, &MemoryNeed::device, free);
  }};
  for (const Unit& unit : plan.units) demand.seconds.add(unit.task->cost.by_work, 1.0 / team.size);
  for (const Source& source : plan.sources) {
    demand.seconds[Work::sampling] +=
        source.realizations * source.draw_plan({}).sampling_seconds / team.size;
  }
  return demand;
}

std::string cpu_description(const Workers& workers, const std::string& why) {
  return fmt::format("CPU, {} thread{}, {} ({})", workers.threads(),
                     workers.threads() == 1 ? "" : "s", cpu_vector_name(), why);
}

std::string gpu_description(const Gpu& gpu, const Backend& backend) {
  std::vector<std::string_view> slower;
  for (const auto& [work, name] : kWorkNames) {
    if (!backend.gpu_for(work)) slower.push_back(name);
  }
  return fmt::format("GPU {} ({}){}{}", gpu.number, gpu.name,
                     slower.empty() ? "" : ", and the CPU for ", fmt::join(slower, ", "));
}

}  // namespace

double Resources::speed(const Cost& cost) const {
  double spared = 0;
  for (const auto& [work, name] : kWorkNames) {
    if (backend.gpu_for(work)) spared += cost.by_work[work] * (1 - 1 / backend.speedup[work]);
  }
  return backend.workers.threads() * (spared > 0 ? cost.seconds / (cost.seconds - spared) : 1);
}

void Resources::give_up_gpu(const GpuFault& fault) {
  const int gpu = backend.gpu.value_or(0);
  distrust_gpu(gpu);
  const std::string why = fmt::format("GPU {} failed: {}", gpu, fault.what());
  if (gpu_required) throw GpuFault(why + "; \"backend\" auto or cpu would go on without it");
  backend = {backend.workers};
  description = cpu_description(backend.workers, why);
}

Resources choose_resources(const Values& settings, GpuDemand demand, const Workers& workers,
                           const Team& team) {
  const bool required = demand.required = settings.is("backend", "gpu");
  GpuChoice choice = settings.is("backend", "cpu")
                         ? GpuChoice{.backend = {workers}, .why_none = "as asked"}
                         : choose_gpu(workers, demand, team);
  if (required && !choice.backend.gpu)
    refuse("\"backend\" is gpu, but {}; use auto or cpu", choice.why_none);
  // Shares of one graph's sources add up only among back ends of one kind.
  const std::vector<std::string> reasons = team.gather(choice.why_none);
  if (choice.backend.gpu && std::ranges::count(reasons, "") < team.size)
    choice = {.backend = {workers}, .why_none = "another rank has no GPU"};
  choice.backend.speedup = unpacked<ByWork>(team.gather(packed(choice.backend.speedup)).front());

  return {choice.backend,
          choice.backend.gpu ? gpu_description(choice.gpu, choice.backend)
                             : cpu_description(workers, choice.why_none),
          {free_host_memory(team.local_size), choice.free_bytes},
          required};
}

Resources choose_resources(const Plan& plan, const Workers& workers, const Team& team) {
  Resources resources = choose_resources(plan.settings, gpu_demand(plan, team), workers, team);
  const std::string reason =
      misfit(plan, resources.backend, &MemoryNeed::host, resources.memory.host);
  if (!reason.empty()) throw InputError(reason);
  return resources;
}

void sharing_faults(const Team& team, const std::function<void(const Team&)>& work) {
  bool all_know = false;
  Team watchful = team;
  watchful.gather = [&](const std::string& own) {
    List messages = team.gather(own + '.');
    for (std::string& message : messages) {
      all_know = message.back() == '!';
      message.pop_back();
      if (all_know) throw GpuFault(message);
    }
    return messages;
  };
  try {
    work(watchful);
  } catch (const GpuFault& fault) {
    if (!all_know) team.gather(fmt::format("{}, on rank {}!", fault.what(), team.rank));
    throw;
  }
}

MemoryNeed unit_memory(const Plan& plan, const Unit& unit, const Backend& backend) {
  const Source& source = plan.sources[unit.source];
  const Outline& outline = source.preview.outline;
  const MemoryNeed drawing = source.draw_plan(backend).memory;
  const MemoryNeed counting =
      count_memory(backend, outline.nodes, outline.edges, unit.task->cost.request);
  const Count network =
      source.at_hand() ? 0
                       : sizeof(Edge) * outline.edges +
                             (source.preview.has_hidden_degrees ? Count{16} * outline.nodes : 0);
  return {std::max(drawing.host, network + counting.host + unit.task->cost.bytes),
          std::max(drawing.device, counting.device)};
}

Workers workers_for(const Config& config, const Team& team) {
  const Values settings =
      at_place(config.origin, [&] { return resolve(setting_parameters(), config.settings); });
  if (settings.contains("threads"))
    return Workers(static_cast<unsigned>(settings.count("threads")));
  if (team.local_size == 1) return Workers();
  const unsigned shared = std::min(std::thread::hardware_concurrency(), cpu_quota());
  return Workers(std::min(available_threads(), shared / team.local_size));
}

}  // namespace netfray
