#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/packing.hpp"
#include "netfray/experiment.hpp"

namespace netfray {

/// Lets a long unit save as it goes, and a team share it.
struct Pieces {
  std::optional<std::filesystem::path> folder{};  ///< the unit's own; without one nothing is saved
  Team team{};
  double save_every = 0;  ///< seconds
  double speed = 1;       ///< of the back end, in CPU threads

  /// How many pieces to cut work into that would take one thread this long.
  std::size_t count_for(double work_seconds) const;

  /// Calls take(i, make(i)) for each i in order, where make(i) may have been called by an earlier
  /// run or another rank. `key` must tell these pieces from all others of the unit.
  void run(std::string_view key, std::size_t count,
           const std::function<std::string(std::size_t)>& make,
           const std::function<void(std::size_t, std::string_view)>& take) const;

  /// For work that cannot be cut in advance. `key` is as for run().
  Journal journal(std::string_view key, std::function<void(double)> progress) const;
};

}  // namespace netfray
