#pragma once

#include "cpu/counting/thread_slots.hpp"
#include "cpu/counting/timeline.hpp"

namespace netfray::cpu::counting {

/// Fills in the triangles of every step and, if `closeness`, its neighbour_closeness, given its
/// degree classes. That is `weight` of the call's progress.
void count_neighbourhoods(const Timeline& timeline, bool closeness, const ThreadSlots& resources,
                          double weight, std::span<StepCounts> steps);

}  // namespace netfray::cpu::counting
