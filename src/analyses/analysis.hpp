#pragma once

// An analysis turns its keys and a network's outline into tasks. The driver runs each task once
// for each realization, and knows nothing else about it.

#include <functional>
#include <memory>
#include <string>

#include "netfray/analyses.hpp"
#include "netfray/counts.hpp"
#include "netfray/held_network.hpp"
#include "netfray/orders.hpp"
#include "results/checkpoints.hpp"
#include "results/output.hpp"

namespace netfray {

struct UnitContext {
  const HeldNetwork& network;
  Seed seed;
  const Backend& backend;
  const Checkpoints& checkpoints;
  std::string file_stem;  ///< unique to the unit, and safe in a file's name
  std::function<void(double)> progress;

  /// Brings the edges of a graph that was drawn on a GPU to the host.
  const Graph& host_graph() const { return network.graph().host(backend); }

  UnitContext on(const HeldNetwork& other) const {
    return {other, seed, backend, checkpoints, file_stem, progress};
  }

  /// The context of a stage, whose progress is that from one fraction of the whole to another.
  UnitContext stage(double from, double to) const {
    UnitContext part = *this;
    part.progress = [whole = progress, from, to](double done) { whole(from + done * (to - from)); };
    return part;
  }

  /// For work whose entries depend on what of it a GPU does.
  Journal routed_journal(std::string key, const std::function<void(double)>& report = {}) const {
    key += backend.gpu ? "-gpu" : "-cpu";
    for (const Work work : {Work::betweenness, Work::weighted, Work::trees})
      key += backend.gpu_for(work) ? "1" : "0";
    if (backend.gpu_for(Work::distances)) key += "-" + to_text(backend.speedup[Work::distances]);
    return checkpoints.journal(key, report ? report : progress);
  }
};

struct Cost {
  double seconds = 0;    ///< roughly, on one thread
  double divisible = 0;  ///< the part of that which a team can share
  ByWork by_work{};      ///< the parts of it that a GPU can do
  Request request{};     ///< the most that is asked of count()
  Count bytes = 0;       ///< host memory, beside the network and count()
  std::string advice{};  ///< what would shorten it
  std::string memory_advice = "use a smaller network or a larger machine";

  /// Of further work in the same unit.
  void add(const Cost& more, double times = 1) {
    seconds += times * more.seconds;
    divisible += times * more.divisible;
    by_work.add(more.by_work, times);
    request.distances |= more.request.distances;
    bytes = std::max(bytes, more.bytes);
  }

  void add(double more_seconds, std::optional<Work> work) {
    seconds += more_seconds;
    if (work) by_work[*work] += more_seconds;
  }
};

struct Task {
  std::string name;
  bool random = false;  ///< if not, a network that is not random either needs it once
  Cost cost{};
  std::function<Output(const UnitContext&)> run{};
  /// How its results differ from those that release 0.1.0 gave for the same config. A saved unit
  /// with another list is done again. Add to this whenever a task's results change.
  List revisions{};
  /// The keys that change nothing in it. One that is set, and idle in every task, is refused.
  List idle_keys{};
  /// Writes the file that its analysis's output key names, once the first realization is done.
  std::function<void(Network, const Output&, const std::filesystem::path&)> write{};
};

/// What is known of a network before any work.
struct Preview {
  Outline outline{};
  std::shared_ptr<const Network> network{};  ///< a file's; null for a model
  bool has_hidden_degrees = false;
  bool numbered = false;  ///< a model whose nodes go by their numbers

  /// A file's network; of a model, only its number of nodes.
  std::shared_ptr<const Network> known() const {
    return network ? network : std::make_shared<const Network>(Network{{outline.nodes}});
  }
};

/// Adds the column "paths" to a table whose numbers follow the graph's lengths and demand, or do
/// not.
inline void add_paths(Table& table, const GraphHandle& graph, bool followed = true) {
  const Graph* host = graph.on_host();
  add_paths(table, graph.directed(), followed && graph.weighted(),
            followed && host != nullptr && host->demand.has_value());
}

/// Not a kind that users name: what the report needs to draw a small network.
Task picture_task();

/// Those files, by name.
std::map<std::string, std::string> picture_files(const Network& network, const std::string& stem);

/// More can be drawn where the nodes have places of their own, and need no layout.
inline bool is_drawable(Node nodes, Count edges, bool placed) {
  return placed ? nodes <= 30'000 && edges <= 60'000 : nodes <= 3000 && edges <= 20'000;
}

}  // namespace netfray
