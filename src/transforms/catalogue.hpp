#pragma once

#include <algorithm>

#include "core/catalogue.hpp"
#include "netfray/models.hpp"

namespace netfray {

/// Makes one network of another, after it is drawn or read. A key that is a list is a sweep, and
/// its functions get one number of it.
struct Transform {
  std::vector<Parameter>
      keys;                ///< of a network; the transform applies unless all have their defaults
  std::string_view label;  ///< of the result: "randomized"
  bool random;
  /// Makes the outline that of the result. `known` is the graph before, if it is at hand. Throws
  /// InputError if the network does not suit.
  void (*outline)(const Values&, const Graph* known, Outline&);
  /// Adds its own cost to that of the network.
  void (*plan)(const Values&, ModelPlan&);
  Network (*apply)(Network, const Values&, const Seed&, const Backend&);
};

/// In the order in which they apply.
inline std::span<const Transform> transforms() {
  static const std::vector<Transform> all{
      NETFRAY_DECLARED(Transform, strongest_transform),
      NETFRAY_DECLARED(Transform, binarize_transform),
      NETFRAY_DECLARED(Transform, randomize_transform),
      NETFRAY_DECLARED(Transform, embed_transform),
  };
  return all;
}

/// Those that a network's resolved keys ask for.
inline std::vector<const Transform*> transforms_in(const Values& values) {
  const auto is_set = [&](const Parameter& key) {
    const auto found = values.find(key.key);
    return found != values.end() && found->second != key.fallback.value_or(false);
  };
  std::vector<const Transform*> asked;
  for (const Transform& transform : transforms()) {
    if (std::ranges::any_of(transform.keys, is_set)) asked.push_back(&transform);
  }
  return asked;
}

}  // namespace netfray
