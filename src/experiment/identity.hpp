#pragma once

// What a network's draws, and a results folder, are known by. A key that is added to netfray
// changes neither while it has its default.

#include <optional>

#include "core/json.hpp"
#include "experiment/plan.hpp"
#include "netfray/experiment.hpp"

namespace netfray {

/// Seed::network for a file: of its graph, so that neither its format nor the order of its rows
/// changes a draw.
std::uint64_t graph_identity(const Graph& graph);

/// The same for a model, from its resolved values with files by their content.
std::uint64_t model_identity(const Model& model, const Values& hashed);

/// All that decides the tables, with files by their content, so that a project's folder may move.
Json experiment_identity(const Plan& plan);

/// How a plan holds a stored experiment. It may have more networks, realizations, analyses and
/// strategies.
struct Growth {
  /// Where it does not hold it, as a JSON pointer into the stored identity.
  std::optional<std::string> difference{};
  /// The stored position of each of the plan's that has one.
  std::map<std::size_t, std::size_t> sources{};
  std::map<std::size_t, std::size_t> analyses{};

  bool renumbers() const;
};
Growth growth_of(const Json& stored, const Plan& plan);

/// Every rank calls this, and throws InputError unless all have the same plan, inputs and folder.
void check_ranks_agree(const Plan& plan, const RunOptions& options);

}  // namespace netfray
