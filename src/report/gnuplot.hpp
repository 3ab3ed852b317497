#pragma once

// A figure for those who want to change it: its data, and a gnuplot script that draws them.

#include "report/sheet.hpp"

namespace netfray::report {

struct GnuplotFiles {
  std::string script;
  std::string data;
};

GnuplotFiles for_gnuplot(const Figure& figure, const Sheet& sheet, const std::string& stem);

/// The first line of a script.
std::string script_heading(std::string_view stem);

}  // namespace netfray::report
