#pragma once

// The names of input files: as a config gives them, and as a results folder may show them.

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "netfray/parameters.hpp"

namespace netfray {

/// Every key of a network or an analysis that names a file.
std::span<const Parameter> path_parameters();

/// Changes the name of each file but standard input.
Values with_paths(Values values, const std::function<std::string(const std::string&)>& change);

Values with_base_names(Values values);

/// With the home folder for a leading ~/, and the user's name for a folder called $USER.
std::filesystem::path expanded(const std::string& name);

/// Makes each file's name absolute, from this folder.
Values anchored(Values values, const std::filesystem::path& folder);

/// The way from the folder to the file, in a form that names no user and that expanded() reads.
std::string seen_from(const std::filesystem::path& folder, const std::string& file);

/// Where writing to this name leads, through links, also those whose target is not there yet.
std::filesystem::path real_place(const std::filesystem::path& file);

/// Whether a path is a folder's, or one below it. Takes both without links.
bool lies_in(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace netfray
