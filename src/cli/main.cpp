#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "netfray/error.hpp"

namespace netfray::cli {
namespace {

constexpr std::size_t kHelpColumn = 30;
constexpr std::size_t kHelpWidth = 70;

std::string wrapped(std::string text) {
  for (std::size_t line = 0; text.size() - line > kHelpWidth;) {
    const std::size_t space = text.rfind(' ', line + kHelpWidth);
    if (space == std::string::npos || space < line) break;
    text[space] = '\n';
    line = space + 1;
  }
  return text;
}

// Values stay text here: resolve() reads and checks them, as it does a config's.
CLI::Option* add_option(CLI::App& app, const Parameter& parameter, const Option& typed,
                        Values& options) {
  const std::string key(parameter.key);
  if (parameter.kind == Kind::flag) {
    return app.add_flag_callback(
        typed.name, [&options, key, sets = typed.sets] { options[key] = sets; },
        wrapped(typed.help));
  }
  const bool list = parameter.kind == Kind::list;
  const auto take = [&options, key, list](const std::string& text) {
    options[key] = list && options.contains(key) ? options.text(key) + ',' + text : text;
  };
  CLI::Option* option = app.add_option_function<std::string>(typed.name, take, wrapped(typed.help));
  option->trigger_on_parse(list);  // so that a list may be given again, and grows
  return option->type_name(typed.placeholder + (parameter.required ? " (required)" : ""));
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& word, const List& names) {
  const char* what = word.starts_with('-')        ? "option"
                     : command.name == "generate" ? "model"
                                                  : "command";
  try {
    refuse_unknown(what, word.substr(0, word.find('=')),
                   std::vector<std::string_view>(names.begin(), names.end()));
  } catch (const InputError& error) {
    const std::string message = error.what();
    throw InputError(message + (message.ends_with('?') ? "" : "; see --help"));
  }
}

// After parsing, so that a misspelt option is named before whatever it leaves missing.
void check_call(const CLI::App& app, const Command& command, const Call& call) {
  if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options()) {
      if (!option->get_positional()) names.push_back(option->get_name());
    }
    for (const Command& subcommand : command.subcommands) names.push_back(subcommand.name);
    if (extras.front().starts_with('-') || !command.subcommands.empty()) {
      if (!extras.front().starts_with('-'))
        std::erase_if(names, [](const std::string& name) { return name.starts_with('-'); });
      refuse_extra(command, extras.front(), names);
    }
    throw InputError(
        fmt::format("{} does not expect \"{}\"; see its --help", command.name, extras.front()));
  }
  if (!command.argument.empty() && command.arguments != Arity::any && call.arguments.empty())
    throw InputError(
        fmt::format("{} needs a {}: {}", command.name, command.argument, command.example));
  for (const OptionGroup& group : command.groups) {
    for (const Parameter& parameter : with_keys(group.parameters, {"out"})) {
      if (parameter.required && !call.options.contains("out"))
        throw InputError(fmt::format("{} needs --out: {}", command.name, parameter.help));
    }
    resolve(group.parameters, only(group.parameters, call.options));
  }
}

void describe_to(CLI::App& app, const Command& command, Call& call) {
  app.allow_extras()->require_subcommand(0, 1)->get_formatter()->column_width(kHelpColumn);
  app.footer(command.example.empty() ? "" : "Example: " + command.example);
  if (command.arguments != Arity::one) {
    app.add_option(command.argument, call.arguments, command.argument_help)->type_name("");
  } else if (!command.argument.empty()) {
    app.add_option_function<std::string>(
           command.argument, [&call](const std::string& text) { call.arguments = {text}; },
           command.argument_help)
        ->type_name("");
  }
  for (const OptionGroup& group : command.groups) {
    for (const Parameter& parameter : group.parameters) {
      for (CLI::Option* opposite = nullptr; const Option& typed : options_for(parameter)) {
        CLI::Option* const option =
            add_option(app, parameter, typed, call.options)->group(group.title);
        if (opposite != nullptr) option->excludes(opposite);
        opposite = option;
      }
    }
  }
  for (const Command& subcommand : command.subcommands)
    describe_to(*app.add_subcommand(subcommand.name, subcommand.help), subcommand, call);
}

int dispatch(const CLI::App& app, const Command& command, Call& call) {
  check_call(app, command, call);
  if (command.run) {
    call.team = join_ranks(command.name);
    command.run(call);
    return 0;
  }
  for (const Command& subcommand : command.subcommands) {
    if (app.got_subcommand(subcommand.name))
      return dispatch(*app.get_subcommand(subcommand.name), subcommand, call);
  }
  std::fputs(app.help().c_str(), stderr);
  return 2;
}

int run_program(int argc, char** argv) {
  const Command program = program_command();
  CLI::App app(program.help, program.name);
  app.set_version_flag("--version", fmt::format("netfray {}", version()));
  Call call;
  describe_to(app, program, call);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return dispatch(app, program, call);
}

int exit_status(int argc, char** argv) {
  try {
    return run_program(argc, argv);
  } catch (const InputError& error) {
    tell(error.what());
    return 2;
  } catch (const Interrupted&) {
    tell("stopped; with --out, the same command continues from what was saved");
  } catch (const std::bad_alloc&) {
    tell("out of memory");
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return 1;
}

}  // namespace
}  // namespace netfray::cli

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if telling fails
  std::signal(SIGXFSZ, SIG_IGN);   // a file size limit is then an error like a full disk
  std::signal(SIGPIPE, SIG_IGN);   // a reader that leaves must not cut a results folder short
  const int status = netfray::cli::exit_status(argc, argv);
  netfray::cli::leave_ranks(status);
  if (const int signal = netfray::cli::caught_signal(); signal != 0 && status != 0) {
    std::signal(signal, SIG_DFL);  // so that a shell's loop stops too
    std::raise(signal);
  }
  return status;
}
