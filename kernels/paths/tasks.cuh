#pragma once

// A task is a batch of sources that one block searches from, over as many launches as it takes. It
// needs a slot of scratch for each node that it may reach, and has the members `slots` and
// `first_slot`.

#include <bit>

#include "kernels/pace.cuh"

namespace netfray::gpu {

/// Enough to fill the device, and no more. Powers of two let the next call have the same
/// allocation.
template <class Task>
Count slots_per_launch(const std::vector<Task>& tasks, Count bytes_per_slot) {
  Count wanted = 0;
  Count largest = 0;
  for (const Task& task : tasks)
    wanted += task.slots, largest = std::max<Count>(largest, task.slots);
  const Count filling = std::max<Count>(1 << 24, largest * multiprocessors());
  const Count fitting = std::bit_floor(usable_memory() / 4 * 3 / (bytes_per_slot + sizeof(Task)));
  return std::max(largest, std::min(std::bit_ceil(std::min(wanted, filling)), fitting));
}

/// Calls start(tasks, slots used, arcs, headway) until all have finished. That launches a block for
/// each task, which carries it on for about so many arcs.
template <class Task, class Start>
void run_tasks(const Workers& workers, std::span<Task> tasks, Count slots, double launch_seconds,
               const Start& start) {
  while (!tasks.empty()) {
    Count used = 0;
    Count taken = 0;
    for (; taken < tasks.size() && used + tasks[taken].slots <= slots; ++taken)
      tasks[taken].first_slot = std::exchange(used, used + tasks[taken].slots);
    const Buffer<Task> on_device(tasks.first(taken));
    const auto headway = Buffer<Headway>::zeros(1);
    Headway seen;
    for (Count left = taken; left > 0; left = seen.update(read(headway.data()), taken)) {
      workers.throw_if_stopped();
      const auto turns = static_cast<double>(divide_up(left, multiprocessors()));
      start(on_device, used, static_cast<Count>(kArcsPerSecond * launch_seconds / turns),
            headway.data());
    }
    tasks = tasks.subspan(taken);
  }
}

}  // namespace netfray::gpu
