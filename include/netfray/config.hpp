#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "netfray/analyses.hpp"
#include "netfray/network.hpp"
#include "netfray/parameters.hpp"

namespace netfray {

/// One entry of "networks": a model, a file, or a network that is already in memory.
struct NetworkEntry {
  Values values{};
  std::shared_ptr<const Network> network{};
  std::vector<std::shared_ptr<const Network>> subjects{};  ///< or else a cohort in memory
};

/// An experiment as a user wrote it, not yet checked. docs/config.md lists the keys.
struct Config {
  std::string origin{};            ///< what messages call it; if empty, they name no place
  std::filesystem::path folder{};  ///< what its files are relative to
  Values settings{};               ///< name, seed, realizations and so on
  std::vector<NetworkEntry> networks{};
  std::vector<Values> analyses{};
  std::vector<Values> figures{};
  std::vector<Values> published{};
};

/// Reads JSON. Both throw InputError.
Config parse_config(std::string_view text, std::string origin = "config");
Config read_config(const std::filesystem::path& file);

/// The JSON Schema of a config.
std::string config_schema();

/// The keys of Config::settings.
std::span<const Parameter> setting_parameters();

/// The keys that every network has, beside those of its model or of read_parameters().
std::span<const Parameter> network_parameters();

/// The key of files, and of a cohort in memory, that names a table of their subjects.
Parameter subjects_parameter();

/// Those of network_parameters() that turn it into another network, such as "randomize".
std::vector<Parameter> transform_parameters();

/// The keys of an entry of a config's "figures".
std::span<const Parameter> figure_parameters();

/// The keys of an entry of a config's "published".
std::span<const Parameter> published_parameters();

}  // namespace netfray
