#pragma once

// What a table of results holds, and how it is drawn. Saving, summaries and the report follow from
// this, and know no table by name.

#include <map>

#include "netfray/parameters.hpp"
#include "netfray/table.hpp"

namespace netfray {

struct Plot {
  std::string x{};       ///< a column; if empty, a swept parameter
  std::string step = x;  ///< what is the same in the rows of one point
  std::string levels{};  ///< if set, each value of this column has a curve
  List y{};              ///< a panel for each; if empty, for every metric
  std::string log = "none";
  bool joined = true;                          ///< by lines, which a distribution is not
  std::map<std::string, std::string> words{};  ///< by column, where its name will not do
  std::string theory{};  ///< a caption's remark on the columns y_theory, which are drawn as guides
  std::vector<Values> figures{};  ///< the usual ones, with the keys of a config's "figures"
};

struct TableSchema {
  std::string name;        ///< "attack" is attack.csv
  List keys{};             ///< the columns that tell a row from the others of its realization
  List texts{};            ///< the columns that hold text; all others hold numbers
  bool summarized = true;  ///< over realizations, in NAME_summary.csv
  bool headline = false;   ///< a short command tells the summary on standard error
  bool in_report = true;
  /// Takes the analysis's keys, of which any may be missing.
  Plot (*plot)(const Values&) = nullptr;
  Table (*as_plotted)(const Table&) = nullptr;  ///< if that differs, as by binning
};

}  // namespace netfray
