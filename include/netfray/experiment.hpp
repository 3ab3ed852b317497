#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netfray/config.hpp"
#include "netfray/table_stream.hpp"
#include "netfray/team.hpp"
#include "netfray/version.hpp"
#include "netfray/workers.hpp"

namespace netfray {

/// The layout of a results folder. Every later release reads each earlier one.
inline constexpr int kResultsFormat = 1;

/// How to run. None of it changes a result.
struct RunOptions {
  /// Where results are saved as they come, and a stopped run is taken up again.
  std::optional<std::filesystem::path> out{};
  /// Takes the place of "threads", for a caller who will stop the run through it.
  std::optional<Workers> workers{};
  Team team{};
  /// Both are called from any thread, but one at a time.
  std::function<void(const std::string&)> notify = [](const std::string&) {};
  std::function<void(double)> progress = [](double) {};
};

/// The threads that a run of this config would make for itself. Throws InputError.
Workers workers_for(const Config& config, const Team& team = {});

/// What docs/results.md describes. Only rank 0 of a team gets any.
struct Results {
  std::map<std::string, Table, std::less<>> tables{};  ///< "attack" is attack.csv
  /// Removal orders, by their names in robustness.csv. Empty if they were saved to a folder.
  std::map<std::string, std::string, std::less<>> files{};
  std::string manifest{};  ///< JSON; unlike the saved one, its config names files by absolute paths
};

/// Checks the whole config, reads its files, and only then starts work. Writes the tables and
/// manifest.json to options.out, but no report. Throws InputError or Interrupted.
Results run_experiment(const Config& config, const RunOptions& options = {});

/// Results whose rows stay on disk until they are asked for. One thread at a time may ask.
struct StreamedResults {
  std::map<std::string, TableStream, std::less<>> tables{};
  std::string manifest{};  ///< without the logs of the units
};

/// The same run, in memory that does not grow with the rows of its realizations.
StreamedResults stream_experiment(const Config& config, const RunOptions& options = {});

/// The first realization of a config's only network, as run_experiment would draw it. Its facts
/// include the model's parameters.
Network generate(const Config& config, const RunOptions& options = {});

}  // namespace netfray
