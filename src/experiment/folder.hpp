#pragma once

#include <filesystem>
#include <optional>

#include "experiment/plan.hpp"
#include "results/output.hpp"

namespace netfray {

/// Holds a results folder for one experiment and one run, until it is destroyed.
class Claim {
 public:
  /// Makes the folder if need be. Throws InputError if another run is at work in it, or if it holds
  /// anything that this experiment would overwrite or be mixed with.
  Claim(const std::filesystem::path& folder, const Plan& plan);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_{nullptr, std::fclose};
};

std::optional<Record> load_unit(const std::filesystem::path& folder, const Unit& unit);

/// Moves the record's files to their places, saves the rest, and deletes the unit's checkpoints.
void save_unit(const std::filesystem::path& folder, const Unit& unit, Record& record);

std::filesystem::path checkpoint_folder(const std::filesystem::path& folder, const Unit& unit);

}  // namespace netfray
