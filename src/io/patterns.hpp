#pragma once

#include <cstddef>
#include <filesystem>

namespace netfray::io {

/// A pattern that matches this path alone.
std::filesystem::path as_pattern(const std::filesystem::path& path);

/// How many of a pattern's last parts may differ among its matches; at least the file's own name.
std::ptrdiff_t varying_parts(const std::filesystem::path& pattern);

}  // namespace netfray::io
