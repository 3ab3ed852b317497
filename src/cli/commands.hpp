#pragma once

// A command is data, so that the parser is needed in one place only.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "netfray/experiment.hpp"

namespace netfray::cli {

/// A command line, with its options by key and still as text.
struct Call {
  List arguments{};
  Values options{};
  Team team{};
};

struct OptionGroup {
  std::string title;
  std::vector<Parameter> parameters;
};

enum class Arity { one, some, any };

struct Command {
  std::string name;
  std::string help;
  std::string example{};
  std::string argument{};  ///< "FILE"; empty if it takes none
  std::string argument_help{};
  Arity arguments = Arity::one;
  std::vector<OptionGroup> groups{};
  std::function<void(const Call&)> run{};
  std::vector<Command> subcommands{};  ///< in place of `run`
};

Command run_command();
std::vector<Command> analysis_commands();
Command generate_command();
Command convert_command();
Command bench_command();
Command report_command();
Command devices_command();
Command schema_command();
Command completion_command();
Command man_command();

/// With all of those under it.
Command program_command();

/// Those of the parameters that have, or lack, these keys.
std::vector<Parameter> with_keys(std::span<const Parameter> parameters,
                                 std::initializer_list<std::string_view> keys, bool listed = true);
inline auto without_keys(std::span<const Parameter> parameters,
                         std::initializer_list<std::string_view> keys) {
  return with_keys(parameters, keys, false);
}

Parameter json_option();

/// Options that report to the terminal, with workers that Ctrl-C and SIGTERM stop.
RunOptions interactive(const Config& config, const Team& team);

/// The signal that stopped them, or 0.
int caught_signal();

/// Ends a run: calls `show`, and then, even if that fails, finishes the folder of --out and gives
/// `say` the line that tells where it is.
void conclude(const Config& config, const RunOptions& options, const std::function<void()>& show,
              const std::function<void(const std::string&)>& say);

/// Joins the other ranks if mpirun or srun started several; else a team of one. Throws InputError
/// if it did, but this program cannot reach them, or if they were given other commands.
Team join_ranks(const std::string& command);

/// After a failure this ends every rank, since the others may be waiting for this one.
void leave_ranks(int status);

}  // namespace netfray::cli
