#pragma once

// Values against those of randomized copies of the network.

#include "analyses/analysis.hpp"

namespace netfray {

struct Nulls {
  Count copies;
  double seconds;  ///< roughly, for each on one thread
  /// The columns to compare, by the name of their table.
  std::map<std::string, List> columns;

  /// Adds x_null and x_normalized to what `measure` gives, and small_worldness where it can.
  Output compare(const std::function<Output(const UnitContext&)>& measure,
                 const UnitContext& context) const;
};

}  // namespace netfray
