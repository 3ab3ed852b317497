#pragma once

// What the machine has, what a plan needs of it, and which back end follows.

#include <string>

#include "backend/choice.hpp"
#include "experiment/plan.hpp"
#include "netfray/error.hpp"
#include "netfray/experiment.hpp"

namespace netfray {

struct Resources {
  Backend backend;
  std::string description;  ///< which back end, and why if not the GPU
  MemoryNeed memory{};      ///< what this process may take
  bool gpu_required = false;

  /// Roughly how many times faster than one thread it does work of this cost.
  double speed(const Cost& cost) const;

  /// Turns to the CPU, or throws the fault on if the GPU is required.
  void give_up_gpu(const GpuFault& fault);
};

/// Takes resolved settings. Throws InputError if "backend" is gpu and there is none.
Resources choose_resources(const Values& settings, GpuDemand demand, const Workers& workers,
                           const Team& team);

/// The same, and also if a unit cannot fit in memory.
Resources choose_resources(const Plan& plan, const Workers& workers, const Team& team);

/// Gives work(), and if the GPU fails, work() once more on the CPU.
template <class Call>
auto with_fallback(Resources& resources, const RunOptions& options, Call work) {
  try {
    return work();
  } catch (const GpuFault& fault) {
    resources.give_up_gpu(fault);
    options.notify("back end: " + resources.description);
  }
  return work();
}

/// Calls work() with a team in which a GPU's fault on one rank reaches the others with its next
/// message, so that all give up together.
void sharing_faults(const Team& team, const std::function<void(const Team&)>& work);

MemoryNeed unit_memory(const Plan& plan, const Unit& unit, const Backend& backend);

}  // namespace netfray
