#pragma once

// The one header for most programs: a function for each question about one network. Each is a short
// way to write a config, and throws InputError as that would.

#include <optional>

#include "netfray/error.hpp"
#include "netfray/experiment.hpp"
#include "netfray/io.hpp"
#include "netfray/weighted.hpp"

namespace netfray {

/// A network or a bare graph, for the length of one call.
struct NetworkRef {
  NetworkRef(const Network& whole) : network(std::shared_ptr<void>(), &whole) {}
  NetworkRef(const Graph& graph) : network(std::make_shared<const Network>(Network{graph})) {}

  std::shared_ptr<const Network> network;
};

struct Settings {
  std::uint64_t seed = 1;
  unsigned realizations = 1;
  std::string backend = "auto";  ///< or "gpu" or "cpu"
  RunOptions run{};              ///< threads, progress, and a folder to save in
};

/// Any of docs/metrics.md, by name. Empty where it is undefined.
std::optional<double> metric(const NetworkRef& network, const std::string& name,
                             const Settings& settings = {});

/// The mean of 1/d over ordered pairs of nodes, in hops (Latora and Marchiori 2001). A pair with no
/// path adds 0, and fewer than two nodes give 0. Takes time in nodes times edges.
double global_efficiency(const NetworkRef& network, const Settings& settings = {});

/// The mean over nodes of the global efficiency of a node's neighbours; 0 below degree 2.
double local_efficiency(const NetworkRef& network, const Settings& settings = {});

/// A score of docs/attacks.md for each node, such as "betweenness" or "efficiency_drop".
std::vector<double> node_scores(const NetworkRef& network, const std::string& name,
                                const Settings& settings = {});

/// The triangles and the clustering coefficient of each node.
std::vector<NodeTriangles> node_triangles(const NetworkRef& network, const Settings& settings = {});

struct AttackOptions {
  std::string by;                   ///< a strategy, or several with commas
  std::vector<double> fractions{};  ///< the steps; without these or the next, 0 to 1 by 0.01
  std::vector<Count> removed{};
  bool links = false;
  List metrics{};  ///< without them, the usual ones
  Values more{};   ///< any other key of an attack
};

/// The table attack.csv, with a row for each strategy, realization and step.
Table attack(const NetworkRef& network, const AttackOptions& options,
             const Settings& settings = {});

/// The first table of any kind of analysis, such as "measure", "renormalize" or "vulnerability".
Table analyze(const NetworkRef& network, const std::string& kind, Values keys = {},
              const Settings& settings = {});

}  // namespace netfray
