#pragma once

// An analysis turns its keys and a network's outline into tasks. The driver runs each task once
// for each realization, and knows nothing else about it.

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "netfray/counts.hpp"
#include "netfray/held_network.hpp"
#include "netfray/orders.hpp"
#include "netfray/table.hpp"
#include "results/checkpoints.hpp"

namespace netfray {

/// Rows for one of the result tables, less the columns that say whose they are.
struct ResultRows {
  std::string name;
  Table table;
  /// The columns that tell a row from the others of its realization, for the summary over
  /// realizations. Without them there is none.
  std::optional<std::vector<std::string>> keys{};
};

struct Output {
  std::vector<ResultRows> tables{};
  std::map<std::string, std::string> files{};
  std::vector<std::string> notes{};
};

struct UnitContext {
  const HeldNetwork& network;
  Seed seed;
  const Backend& backend;
  const Checkpoints& checkpoints;
  std::string file_stem;  ///< unique to the unit, and safe in a file's name
  std::function<void(double)> progress;

  /// Brings the edges of a graph that was drawn on a GPU to the host.
  const Graph& host_graph() const { return network.graph().host(backend); }
};

struct Cost {
  double seconds = 0;    ///< roughly, on one thread
  double divisible = 0;  ///< the part of that which a team can share
  ByWork by_work{};      ///< the parts of it that a GPU can do
  Request request{};     ///< the most that is asked of count()
  Count bytes = 0;       ///< host memory, beside the network and count()
  std::string advice{};  ///< what would shorten it
};

struct Task {
  std::string name;
  bool random = false;  ///< if not, a network that is not random either needs it once
  Cost cost{};
  std::function<Output(const UnitContext&)> run{};
};

/// What is known of a network before any work.
struct Preview {
  Outline outline{};
  std::shared_ptr<const Network> network{};  ///< a file's; null for a model
  bool has_hidden_degrees = false;
  bool numbered = false;  ///< a model whose nodes go by their numbers
};

struct AnalysisKind {
  std::string_view name;
  std::string_view help;
  std::vector<Parameter> parameters;
  /// Takes resolved values. Throws InputError where they do not suit each other or the network.
  std::vector<Task> (*tasks)(const Values&, const Preview&);
};

std::span<const AnalysisKind> analysis_kinds();

AnalysisKind measure_analysis();
AnalysisKind attack_analysis();
AnalysisKind renormalize_analysis();
AnalysisKind vulnerability_analysis();

/// Not a kind that users name: what the report needs to draw a small network.
Task picture_task();

inline Cell whole(Count value) { return static_cast<std::int64_t>(value); }

template <class Number>
Cell maybe(const std::optional<Number>& value) {
  if (!value) return {};
  if constexpr (std::is_integral_v<Number>) return whole(*value);
  return static_cast<double>(*value);
}

}  // namespace netfray
