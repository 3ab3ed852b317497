#pragma once

// How a key is typed and explained on the command line.

#include "cli/commands.hpp"

namespace netfray::cli {

struct Option {
  std::string name;         ///< "--mean-degree"
  std::string placeholder;  ///< "X"; empty for a flag
  std::string help;
  bool sets = true;  ///< what a flag makes its key
};

/// Two for a flag that can be given either way, and else one.
std::vector<Option> options_for(const Parameter& parameter);

}  // namespace netfray::cli
