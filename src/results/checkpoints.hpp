#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/packing.hpp"
#include "netfray/team.hpp"

namespace netfray {

/// Lets a long unit save as it goes, in journals, and a team share it.
struct Checkpoints {
  std::optional<std::filesystem::path> folder{};  ///< the unit's own; without one nothing is saved
  Team team{};
  double save_every = 0;  ///< seconds
  double speed = 1;       ///< of the back end, in CPU threads

  /// `key` must tell this work from all other of the unit.
  Journal journal(std::string_view key, std::function<void(double)> progress = [](double) {}) const;

  /// How many parts to cut work into that would take one thread this long.
  std::size_t parts_for(double work_seconds) const;

  /// Calls take(i, make(i)) for each part i in order. The ranks make one each at a time, and each
  /// such round is an entry of the leader's journal.
  void in_parts(std::string_view key, std::size_t parts,
                const std::function<std::string(std::size_t)>& make,
                const std::function<void(std::size_t, std::string_view)>& take) const;
};

// Saved work ends in its own hash, so that a damaged file is made again rather than believed.

void write_sealed(const std::filesystem::path& file, std::string_view bytes);

/// Empty if the file is missing or damaged.
std::optional<std::string> read_sealed(const std::filesystem::path& file);

}  // namespace netfray
