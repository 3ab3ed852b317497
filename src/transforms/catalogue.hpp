#pragma once

#include "core/catalogue.hpp"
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
inline std::span<const Transform> transforms() {
  static const std::vector<Transform> all{
      NETFRAY_DECLARED(Transform, randomize_transform),
  };
  return all;
}

/// Those that a network's resolved keys ask for.
inline std::vector<const Transform*> transforms_in(const Values& values) {
  std::vector<const Transform*> asked;
  for (const Transform& transform : transforms()) {
    const auto found = values.find(transform.key.key);
    if (found != values.end() && found->second != transform.key.fallback)
      asked.push_back(&transform);
  }
  return asked;
}

}  // namespace netfray
