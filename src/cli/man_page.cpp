// The man page, from the commands' own declarations.

#include <fmt/format.h>

#include "cli/options.hpp"
#include "cli/terminal.hpp"

namespace netfray::cli {
namespace {

// A line of plain text, whatever it begins with.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text)
    line += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
  return line;
}

// A group that an earlier command has as well is only named.
class ManPage {
 public:
  void add(const Command& command, const std::string& name) {
    for (const Command& subcommand : command.subcommands)
      add(subcommand, name + ' ' + subcommand.name);
    if (!command.run) return;
    text += fmt::format(".SS \"{} {}\"\n{}.\n", name, command.argument, roff(command.help));
    if (!command.argument.empty())
      text += fmt::format("{} is {}.\n", command.argument, roff(command.argument_help));
    if (!command.example.empty()) text += fmt::format(".PP\n.B {}\n", roff(command.example));
    for (const OptionGroup& group : command.groups) {
      const std::string options = options_of(group);
      const auto [first, is_new] = told_.try_emplace(options, name);
      text += is_new ? fmt::format(".PP\n{} options:\n{}", group.title, options)
                     : fmt::format(".PP\n{} options: as for\n.BR \"{}\" .\n", group.title,
                                   first->second);
    }
  }

  std::string text;

 private:
  static std::string options_of(const OptionGroup& group) {
    std::string options;
    for (const Parameter& parameter : group.parameters) {
      for (const Option& option : options_for(parameter))
        options += fmt::format(".TP\n.BI {} \" {}\"\n{}\n", roff(option.name), option.placeholder,
                               roff(option.help));
    }
    return options;
  }

  std::map<std::string, std::string> told_;
};

void print_man_page(const Call& /*call*/) {
  const Command program = program_command();
  ManPage page;
  page.add(program, program.name);
  print(fmt::format(R"(.TH NETFRAY 1 "" "netfray {}"
.ad l
.nh
.SH NAME
netfray \- robustness and hidden geometry of networks
.SH SYNOPSIS
.B netfray
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
{}
.SH COMMANDS
{}.SH EXIT STATUS
0 on success, 2 for wrong input, and 1 for any other failure.
.SH SEE ALSO
The manual, in share/doc/netfray under the prefix where netfray is installed.
)",
                    version(), roff(program.help), page.text));
}

}  // namespace

Command man_command() {
  return {.name = "man",
          .help = "Print the man page",
          .example = "netfray man | man -l -",
          .run = print_man_page};
}

}  // namespace netfray::cli
