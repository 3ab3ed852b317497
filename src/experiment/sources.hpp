#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analyses/analysis.hpp"
#include "netfray/config.hpp"
#include "transforms/catalogue.hpp"

namespace netfray {

/// One network of an experiment: a file, a subject or a model, at one point of any sweep.
struct Source {
  std::string name;
  Table swept{.rows = {{}}};     ///< one row
  Table labels{.rows = {{}}};    ///< one row: a subject's name, group and so on
  std::string cohort{};          ///< whose summaries pool it, if any do
  std::size_t densities = 0;     ///< in its sweep, where they follow each other
  std::size_t entry = 0;         ///< of the config's networks
  const Model* model = nullptr;  ///< or else a file
  std::filesystem::path file{};
  Values values{};  ///< the model's, or how to read the file
  Values hashed{};  ///< those, with the model's name or the file's hash, and by_content()
  Values transform_values{};
  std::vector<const Transform*> transforms{};
  std::uint32_t realizations = 0;
  std::uint64_t identity = 0;  ///< Seed::network
  Outline before{};            ///< any transforms
  Preview preview{};           ///< its network may be dropped, to be read again when needed
  Values facts{};              ///< of the file
  List notes{};
  List revisions{};  ///< how its draws differ from those of release 0.1.0; see Task::revisions

  bool random() const {
    return model != nullptr || std::ranges::any_of(transforms, &Transform::random);
  }

  std::string group() const { return RowView{&labels, &labels.rows.front()}.text("group"); }

  /// Whether its units take the network of the preview as it is.
  bool at_hand() const { return preview.network && transforms.empty(); }

  Network draw_own(const Seed& seed, const Backend& backend) const;

  /// The same, without copying a network that is in memory, or one that a GPU drew.
  HeldNetwork draw(const Seed& seed, const Backend& backend) const;

  /// Rough seconds on one thread, and the peak of memory.
  ModelPlan draw_plan(const Backend& backend) const;
};

/// All the keys of a network that is a file, or a model.
std::vector<Parameter> file_keys();
std::vector<Parameter> model_keys(const Model& model);

inline constexpr std::size_t kLargestSweep = 100'000;

bool can_sweep(const Parameter& parameter);

using TakeSource = std::function<void(Source)>;

/// For expand(). These give the entry's networks before any transform, but with all their keys.
Values expand_model(const Values& given, const std::filesystem::path& folder,
                    const TakeSource& take);
Values expand_files(const Values& given, const std::filesystem::path& folder,
                    const TakeSource& take);
Values expand_memory(const NetworkEntry& entry, const std::filesystem::path& folder,
                     const TakeSource& take);

/// With the name, realizations and transforms' keys of an entry.
Source source_from(const Values& values, const std::string& default_name);

/// Checks an entry of "networks", and calls `take` with each network that it stands for. Returns
/// the entry with its defaults. Throws InputError.
Values expand(const NetworkEntry& entry, const std::filesystem::path& folder,
              std::uint32_t realizations, const TakeSource& take);

/// Puts a hash of its bytes in place of each file's name. Throws InputError if one does not open.
Values by_content(std::span<const Parameter> parameters, Values values);

}  // namespace netfray
