#pragma once

// Checks for before any work, so that writing its results loses nothing.

#include <filesystem>
#include <optional>

#include "netfray/config.hpp"

namespace netfray {

/// Throws InputError if the file cannot be written, if its name promises another format, or if it
/// would replace one of the config's inputs, a file of another kind or a part of a results folder.
/// `results` is the run's own folder.
void check_output(const std::filesystem::path& file, OutputKind kind, const Config& config,
                  const std::optional<std::filesystem::path>& results = {});

/// The same for the two files that a generated network may go to.
void check_generated_outputs(const Config& config, const std::optional<std::filesystem::path>& out,
                             const std::optional<std::filesystem::path>& coordinates);

/// For a network from a pipe, which hides its file: throws InputError if this one has its bytes.
void check_not_piped_from(const std::filesystem::path& file, const Network& network);

}  // namespace netfray
