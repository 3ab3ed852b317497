#pragma once

// What an analysis declares: its keys, what its tables hold, and how they are drawn. The command,
// saving, summaries and the usual figures follow from this.

#include <map>

#include "netfray/declaration.hpp"
#include "netfray/parameters.hpp"
#include "netfray/table.hpp"

namespace netfray {

struct Plot {
  std::string x{};            ///< a column; if empty, a swept parameter
  std::string step = x;       ///< what is the same in the rows of one point
  std::string levels{};       ///< if set, each value of this column has a curve
  List variants{"strategy"};  ///< the columns of text that tell curves apart
  List y{};                   ///< a panel for each; if empty, for every metric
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
  /// Its values belong to a subject: a cohort's are pooled even if it is not summarized, and have
  /// an area under the density curve, in NAME_auc.csv.
  bool of_subject = false;
  bool headline = false;  ///< a short command tells the summary on standard error
  bool in_report = true;
  Citation citation{};
  /// Takes the analysis's keys, of which any may be missing.
  Plot (*plot)(const Values&) = nullptr;
  Table (*as_plotted)(const Table&) = nullptr;  ///< if that differs, as by binning
};

struct Preview;
struct Task;

/// What a user can ask for: a "kind" in a config, and a command of that name.
struct AnalysisKind {
  std::string_view name;
  std::string_view help;
  std::string_view example;  ///< options for the command's help
  std::vector<Parameter> parameters{};
  std::vector<TableSchema> tables;  ///< the first is the one that the command prints
  /// Takes resolved values. Throws InputError where they do not suit each other or the network.
  std::vector<Task> (*tasks)(const Values&, const Preview&);
};

std::span<const AnalysisKind> analysis_kinds();

/// Throws InputError, naming the nearest table.
std::pair<const AnalysisKind&, const TableSchema&> find_table(std::string_view name);

/// The keys of an analysis of one kind. Throws InputError for an unknown kind.
std::span<const Parameter> analysis_parameters(std::string_view kind);

}  // namespace netfray
