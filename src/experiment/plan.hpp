#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "experiment/sources.hpp"

namespace netfray {

struct Analysis {
  const AnalysisKind* kind = nullptr;
  Values values{};
  Values hashed{};         ///< the values, by_content()
  std::string label{};     ///< empty if it is the only one of its kind
  std::size_t number = 0;  ///< from 1
  /// The file that it is to write, by its output key, which is not among the values.
  std::optional<std::pair<std::filesystem::path, OutputKind>> output{};
};

/// What is saved, skipped on resuming, and given to a rank: one task for one realization.
struct Unit {
  std::size_t source = 0;
  std::uint32_t realization = 0;
  const Analysis* analysis = nullptr;  ///< null for a picture
  std::shared_ptr<const Task> task{};

  /// Safe in a file's name.
  std::string id() const;
};

/// A config that has been checked, with its files read.
struct Plan {
  Values settings{};
  std::uint64_t seed = 0;
  std::vector<Values> networks{};  ///< the config's entries, with their defaults
  std::vector<Source> sources{};
  std::vector<Analysis> analyses{};
  std::vector<Values> figures{};
  std::vector<Values> published{};
  std::vector<Unit> units{};  ///< by source, then realization

  Seed seed_of(std::size_t source, std::uint32_t realization) const {
    return {seed, sources[source].identity, realization};
  }

  /// The files that it reads, each with the hash of its bytes.
  std::map<std::string, std::string> inputs() const;
};

/// Throws InputError. A config with no analyses gives a plan with no units.
Plan make_plan(const Config& config, bool with_pictures);

}  // namespace netfray
