#pragma once

#include "netfray/declaration.hpp"
#include "netfray/schema.hpp"

namespace netfray {

struct Preview;
struct Task;

/// What a user can ask for: a "kind" in a config, and a command of that name.
struct AnalysisKind {
  std::string_view name;
  std::string_view help;
  std::string_view example;  ///< options for the command's help
  std::vector<Parameter> parameters{};
  std::vector<TableSchema> tables;  ///< the first is the one that the command prints
  std::vector<Citation> citations{};
  /// Takes resolved values. Throws InputError where they do not suit each other or the network.
  std::vector<Task> (*tasks)(const Values&, const Preview&);
};

std::span<const AnalysisKind> analysis_kinds();

/// The keys of an analysis of one kind. Throws InputError for an unknown kind.
std::span<const Parameter> analysis_parameters(std::string_view kind);

}  // namespace netfray
