#pragma once

// A score gives each node or link a number. A score x is also the strategies x_initial and
// x_recalculated, and a column of the per-node table.

#include <optional>

#include "netfray/backend.hpp"
#include "netfray/declaration.hpp"
#include "netfray/journal.hpp"
#include "netfray/parameters.hpp"
#include "netfray/seed.hpp"

namespace netfray {

struct ScoreCall {
  const Graph& graph;
  const Backend& backend;
  bool links = false;
  Values values{};  ///< the score's own keys, resolved
  Journal journal{};
  Stream sample{};  ///< for an estimate
};

/// Rough seconds on one thread for a pass over a graph, and a sort.
inline double linear_seconds(const Values& /*values*/, const Outline& outline) {
  return 2e-8 * static_cast<double>(outline.nodes + outline.edges);
}

inline bool follows_paths(std::optional<Work> work) {
  return work == Work::betweenness || work == Work::distances;
}

/// A score declares the kind of work that it is on undirected hops. This is the kind on any
/// network.
inline std::optional<Work> work_on(const Outline& outline, std::optional<Work> declared) {
  return follows_paths(declared) && !outline.plain() ? Work::trees : declared;
}

struct Score {
  std::string_view name;
  std::string_view help;  ///< reads on from "highest"
  Citation citation{};
  Need need = Need::nothing;
  bool takes_links = false;
  std::vector<Parameter> parameters{};
  std::optional<Work> work{};  ///< what takes its time, if a GPU can do that
  std::string_view advice{};   ///< what would shorten it, if any option would
  double (*seconds)(const Values&, const Outline&) = linear_seconds;
  /// None is negative. A recalculated attack scores each component alone, and compares the results.
  std::vector<double> (*compute)(const ScoreCall&);

  /// compute(), with values that agree to 12 digits made equal, so that symmetric nodes tie.
  std::vector<double> operator()(const ScoreCall& call) const;
};

std::span<const Score> scores();

/// Throws InputError, naming the nearest score.
const Score& find_score(std::string_view name);

}  // namespace netfray
