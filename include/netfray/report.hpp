#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "netfray/config.hpp"
#include "netfray/workers.hpp"

namespace netfray {

struct ReportOptions {
  Workers workers{};
  /// Told of whatever the report had to leave out, on the calling thread.
  std::function<void(const std::string&)> notify = [](const std::string&) {};
};

/// Draws figures/ and writes report.html in a results folder, from its tables and manifest alone,
/// and gives the page's path. Throws InputError if the folder holds no results, or those of a later
/// format.
std::filesystem::path write_report(const std::filesystem::path& folder,
                                   const ReportOptions& options = {});

}  // namespace netfray
