#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "netfray/backend.hpp"
#include "netfray/declaration.hpp"
#include "netfray/held_network.hpp"
#include "netfray/parameters.hpp"
#include "netfray/seed.hpp"

namespace netfray {

/// What drawing a network will take, known before it is drawn.
struct ModelPlan {
  Node nodes = 0;
  Count edges = 0;              ///< expected
  double cpu_seconds = 0;       ///< roughly, on one thread
  MemoryNeed memory{};          ///< at the peak on that back end, the network included
  double sampling_seconds = 0;  ///< the part of cpu_seconds that a GPU can take over
  bool weighted = false;
};

/// Both functions take values that have been through resolve(parameters, ...).
struct Model {
  std::string_view name;
  std::string_view help;
  std::vector<Parameter> parameters;
  /// Quick. Throws InputError for values that do not go together.
  std::function<ModelPlan(const Values&, const Backend&)> plan;
  std::function<Network(const Values&, const Seed&, const Backend&)> draw;
  std::vector<Citation> citations{};
  /// Adds the defaults that depend on other keys, such as s1's gamma where no file gives the
  /// nodes. plan and draw do so themselves; this is for showing or hashing the values.
  std::function<Values(Values)> complete = std::identity{};
  /// If the model has it: draw, but leaving the graph on the back end that drew it.
  std::function<HeldNetwork(const Values&, const Seed&, const Backend&)> hold{};
};

std::span<const Model> models();

/// Throws InputError, naming the nearest model.
const Model& find_model(std::string_view name);

/// Degree-preserving randomization: 10 swap attempts for each edge, refused ones included. Arcs
/// swap their heads, which keeps in- and out-degrees. Each link takes its weight along.
Graph randomize(const Graph& graph, const Seed& seed, const Workers& workers);

}  // namespace netfray
