#pragma once

// Many variants of one network, such as what each trigger or each lost region leaves of it.

#include "analyses/analysis.hpp"

namespace netfray {

struct Scenarios {
  std::string key;  ///< tells them from all other work of the unit
  Count count;
  double seconds;  ///< roughly, for each on one thread

  /// Calls take(i, make(i, its own context)) for each in order. They are made side by side, so that
  /// on a GPU they share launches. A team shares them out, and they are saved as they go.
  void run(const UnitContext& context,
           const std::function<std::string(Count, const UnitContext&)>& make,
           const std::function<void(Count, std::string_view)>& take) const;

  /// The same for what packed() takes.
  template <class Make>
  auto all(const UnitContext& context, const Make& make) const {
    std::vector<decltype(make(0, context))> results;
    run(
        context, [&](Count i, const UnitContext& own) { return packed(make(i, own)); },
        [&](Count, std::string_view bytes) {
          results.push_back(unpacked<decltype(make(0, context))>(bytes));
        });
    return results;
  }
};

}  // namespace netfray
