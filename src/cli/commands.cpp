#include "cli/commands.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/launcher.hpp"
#include "cli/terminal.hpp"

namespace netfray::cli {
namespace {

std::optional<Workers> stoppable;
volatile std::sig_atomic_t caught = 0;

// Work is saved atomically, so it is safe to die at once where stopping takes too long.
void stop_work(int signal) {
  if (caught != 0) {
    std::signal(caught, SIG_DFL);
    std::raise(caught);
    return;
  }
  caught = signal;
  stoppable->stop();
  alarm(2);
}

}  // namespace

std::vector<Parameter> with_keys(std::span<const Parameter> parameters,
                                 std::initializer_list<std::string_view> keys, bool listed) {
  std::vector<Parameter> kept;
  std::ranges::copy_if(parameters, std::back_inserter(kept), [&](const Parameter& parameter) {
    return (std::ranges::count(keys, parameter.key) > 0) == listed;
  });
  return kept;
}

Parameter json_option() { return flag_key("json", "print one JSON object"); }

RunOptions interactive(const Config& config, const Team& team) {
  RunOptions options{.workers = workers_for(config, team), .team = team};
  stoppable = options.workers;
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, stop_work);
  if (team.rank == 0) {
    const bool content =
        config.settings.contains("threads") && stoppable->threads() <= available_threads();
    if (const std::string advice = binding_advice(); !advice.empty() && !content) tell(advice);
    options.notify = tell;
    options.progress = show_progress;
  }
  return options;
}

int caught_signal() { return caught; }

Command program_command() {
  std::vector<Command> commands = analysis_commands();
  commands.insert(commands.begin(), run_command());
  commands.insert(commands.end(),
                  {generate_command(), convert_command(), report_command(), bench_command(),
                   devices_command(), schema_command(), completion_command(), man_command()});
  return {.name = "netfray",
          .help =
              "How a network stands up to failures and attacks, and whether a hidden geometry "
              "shapes it.",
          .example = "netfray attack edges.csv --by random,degree_initial --out results",
          .subcommands = commands};
}

}  // namespace netfray::cli
