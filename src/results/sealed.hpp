#pragma once

// Saved work ends in its own hash, so that a damaged file is made again rather than believed.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace netfray {

void write_sealed(const std::filesystem::path& file, std::string_view bytes);

/// Empty if the file is missing or damaged.
std::optional<std::string> read_sealed(const std::filesystem::path& file);

}  // namespace netfray
