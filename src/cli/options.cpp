#include "cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"

namespace netfray::cli {
namespace {

std::string option_help(const Parameter& parameter) {
  std::string help(parameter.help);
  const bool numeric = parameter.kind == Kind::count || parameter.kind == Kind::real;
  if (numeric || !parameter.words.empty()) help += "; " + describe(parameter);
  if (parameter.fallback) {
    const Json value = json_of(Values{{"", *parameter.fallback}}).front();
    help += fmt::format(" [{}]", plain_text(value));
  }
  return help;
}

const char* placeholder(Kind kind) {
  switch (kind) {
    case Kind::count: return "N";
    case Kind::real: return "X";
    case Kind::word: return "WORD";
    case Kind::path: return "PATH";
    case Kind::list: return "A,B";
    default: return "TEXT";
  }
}

}  // namespace

std::vector<Option> options_for(const Parameter& parameter) {
  std::string name(parameter.key);
  std::ranges::replace(name, '_', '-');
  if (parameter.kind != Kind::flag)
    return {{"--" + name, placeholder(parameter.kind), option_help(parameter)}};
  const Option on{"--" + name, "", std::string(parameter.help)};
  const Option off{"--no-" + name, "", "do not " + on.help, false};
  if (parameter.either_way) return {on, off};
  return {parameter.fallback == Value(true) ? off : on};
}

}  // namespace netfray::cli
