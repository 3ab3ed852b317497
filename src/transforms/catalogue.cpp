#include "core/catalogue.hpp"

#include "transforms/transform.hpp"

namespace netfray {

std::span<const Transform> transforms() {
  static const std::vector<Transform> all{
      NETFRAY_DECLARED(Transform, randomize_transform),
  };
  return all;
}

std::vector<const Transform*> transforms_in(const Values& values) {
  std::vector<const Transform*> asked;
  for (const Transform& transform : transforms()) {
    const auto found = values.find(transform.key.key);
    if (found != values.end() && found->second != transform.key.fallback)
      asked.push_back(&transform);
  }
  return asked;
}

}  // namespace netfray
