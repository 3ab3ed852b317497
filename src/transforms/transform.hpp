#pragma once

#include "netfray/models.hpp"

namespace netfray {

/// Makes one network of another, after it is drawn or read. The result has no hidden space.
struct Transform {
  Parameter key;           ///< of a network; the transform applies unless that has its default
  std::string_view label;  ///< of the result: "randomized"
  /// Adds its own cost to that of the network. Throws InputError if the network does not suit.
  void (*plan)(const Outline&, ModelPlan&);
  Graph (*apply)(const Graph&, const Seed&, const Workers&);
};

/// In the order in which they apply.
std::span<const Transform> transforms();

/// Those that a network's resolved keys ask for.
std::vector<const Transform*> transforms_in(const Values& values);

}  // namespace netfray
