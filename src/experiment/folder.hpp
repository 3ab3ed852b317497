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

  /// Call once the results are whole.
  void finish() const;

 private:
  std::filesystem::path folder_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_{nullptr, std::fclose};
};

/// Whether a run in this folder could write at that place. Links are followed.
bool is_among_results(const std::filesystem::path& folder, const std::filesystem::path& file);

/// Has the identity of its experiment.
std::filesystem::path claim_file(const std::filesystem::path& folder);

/// Whether a run has been there.
bool is_results_folder(const std::filesystem::path& folder);

/// Empty if the unit, or one of its files, is missing or damaged.
std::optional<Record> load_unit(const std::filesystem::path& folder, const Unit& unit);

/// Of a unit that this run has loaded or saved. Throws if it has gone since.
Record load_unit_again(const std::filesystem::path& folder, const Unit& unit);

/// Before units are done again with another meaning, or renamed: moves the folder's finished
/// results, if it has any, to a new folder inside it, which opens as they did. Gives that folder.
std::optional<std::filesystem::path> set_results_aside(const std::filesystem::path& folder,
                                                       const std::string& name);

/// Moves the record's files to their places, saves the rest, and deletes the unit's checkpoints.
void save_unit(const std::filesystem::path& folder, const Unit& unit, Record& record);

std::filesystem::path checkpoint_folder(const std::filesystem::path& folder, const Unit& unit);

}  // namespace netfray
