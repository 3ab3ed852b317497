#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace netfray {

/// Whether the name has *, ? or [, and no file is called so.
bool is_pattern(const std::filesystem::path& folder, const std::string& name);

/// The file of this name, or else all that match it as a pattern. Throws InputError if none does.
std::vector<std::filesystem::path> named_files(const std::filesystem::path& folder,
                                               const std::string& pattern);

}  // namespace netfray
