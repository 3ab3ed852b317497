#pragma once

// The work that `netfray bench` times.

#include <functional>
#include <span>
#include <string_view>
#include <variant>

#include "netfray/counts.hpp"
#include "netfray/experiment.hpp"

namespace netfray {

using Answer = std::variant<Graph, std::vector<std::vector<StepCounts>>, std::vector<double>,
                            std::vector<Node>, decltype(Results::tables)>;

struct Trial {
  double seconds = 0;  ///< roughly, on one thread
  /// The part that is timed. Empty if the work does not apply to the network.
  std::function<Answer(const Backend&)> run{};
};

struct Workload {
  std::string_view name;
  /// The network must outlive the trial.
  Trial (*prepare)(const Network&);
};

std::span<const Workload> workloads();

}  // namespace netfray
