#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analyses/analysis.hpp"
#include "netfray/config.hpp"
#include "transforms/catalogue.hpp"

namespace netfray {

/// One network of an experiment: a point of a sweep, or a file of a cohort.
struct Source {
  std::string name;
  Table swept{.rows = {{}}};     ///< one row
  const Model* model = nullptr;  ///< or else a file
  std::filesystem::path file{};
  Values values{};  ///< the model's, or how to read the file
  Values hashed{};  ///< those, with the model's name or the file's hash, and by_content()
  Values transform_values{};
  std::vector<const Transform*> transforms = transforms_in(transform_values);
  std::uint32_t realizations = 1;
  std::uint64_t identity = 0;  ///< Seed::network
  Preview preview{};           ///< its network may be dropped, to be read again when needed
  Values facts{};              ///< of the file
  List notes{};
  List revisions{};  ///< how its draws differ from those of release 0.1.0; see Task::revisions

  bool random() const { return model != nullptr || !transforms.empty(); }

  Network draw_own(const Seed& seed, const Backend& backend) const;

  /// The same, without copying a network that is in memory, or one that a GPU drew.
  HeldNetwork draw(const Seed& seed, const Backend& backend) const;

  /// Rough seconds on one thread, and the peak of memory.
  ModelPlan draw_plan(const Backend& backend) const;
};

/// All the keys of a network that is a file, or a model.
std::vector<Parameter> file_keys();
std::vector<Parameter> model_keys(const Model& model);

bool can_sweep(const Parameter& parameter);

/// Checks an entry of "networks", and calls `take` with each network that it stands for. Returns
/// the entry with its defaults. Throws InputError.
Values expand(const NetworkEntry& entry, const std::filesystem::path& folder,
              std::uint32_t realizations, const std::function<void(Source)>& take);

/// Puts a hash of its bytes in place of each file's name. Throws InputError if one does not open.
Values by_content(std::span<const Parameter> parameters, Values values);

}  // namespace netfray
