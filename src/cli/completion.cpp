// Completion for shells, from the commands' own declarations.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/options.hpp"
#include "cli/terminal.hpp"

namespace netfray::cli {
namespace {

// Both shells take the function _netfray_offers. It is given the words so far and the one that is
// being typed, and prints the choices, or nothing where that word is a file's name.
constexpr std::string_view kBash = R"sh(
_netfray() {
  local word=${COMP_WORDS[COMP_CWORD]}
  local last=${word##*,} offers
  offers=$(_netfray_offers "${COMP_WORDS[*]:1:COMP_CWORD-1} " "$word")
  mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "$offers" -- "$last")
}
complete -o default -F _netfray netfray
)sh";

constexpr std::string_view kZsh = R"sh(
_netfray() {
  local offers=$(_netfray_offers "${words[2,CURRENT-1]} " "$PREFIX")
  [[ -n $offers ]] || { _files; return }
  compset -P '*,'
  compadd -- ${=offers}
}
if [[ $funcstack[1] == _netfray ]]; then _netfray; else compdef _netfray netfray; fi
)sh";

// The narrower patterns come first.
std::string cases_for(const Command& command, const std::string& path) {
  std::string cases;
  List commands;
  for (const Command& subcommand : command.subcommands)
    cases += cases_for(subcommand, path + commands.emplace_back(subcommand.name) + ' ');
  List names{"--help"};
  for (const OptionGroup& group : command.groups) {
    for (const Parameter& parameter : group.parameters) {
      for (const Option& option : options_for(parameter)) {
        names.push_back(option.name);
        if (parameter.words.empty()) continue;
        cases += fmt::format("    '{}'*'{} ') echo {} ;;\n", path, option.name,
                             fmt::join(parameter.words, " "));
      }
    }
  }
  return cases + fmt::format("    '{}'*) if [[ $2 == -* ]]; then echo {}; else echo {}; fi ;;\n",
                             path, fmt::join(names, " "), fmt::join(commands, " "));
}

Command shell_command(const std::string& shell, std::string_view heading,
                      std::string_view function) {
  return {.name = shell,
          .help = "for " + shell,
          .example = fmt::format("source <(netfray completion {})", shell),
          .run = [=](const Call&) {
            print(fmt::format("{}\n_netfray_offers() {{\n  case $1 in\n{}  esac\n}}\n{}", heading,
                              cases_for(program_command(), ""), function));
          }};
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .help = "Print the script that lets a shell complete commands and options",
          .subcommands = {shell_command("bash", "# shellcheck shell=bash", kBash),
                          shell_command("zsh", "#compdef netfray", kZsh)}};
}

}  // namespace netfray::cli
