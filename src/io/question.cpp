#include "io/question.hpp"

#include <fmt/ranges.h>

#include "io/words.hpp"
#include "netfray/error.hpp"

namespace netfray::io {
namespace {

// A choice may raise another question. This bounds how often the file is read.
constexpr int kMostQuestions = 3;

std::string as_typed(const Values& options) {
  List words;
  for (const auto& [key, value] : options) {
    std::ranges::replace(words.emplace_back("--" + key), '_', '-');
    if (const auto* word = std::get_if<std::string>(&value)) words.push_back(*word);
    if (const auto* list = std::get_if<List>(&value))
      words.push_back(fmt::format("{}", fmt::join(*list, ",")));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

struct Trials {
  const Builder& asker;
  void (*read)(Builder&);
  List advice{};
  List failures{};

  void run(const Choice& choice, int questions) {
    const Input& input = asker.input();
    Values options = choice.options;
    options.insert(asker.options().begin(), asker.options().end());
    try {
      Builder builder(input, options, input.text().size());
      read(builder);
      const Graph graph = builder.finish().graph;
      advice.push_back(fmt::format("{} for {} ({}, {})", as_typed(choice.options), choice.meaning,
                                   counted(graph.nodes, "node"),
                                   counted(graph.edges.size(), "edge")));
    } catch (const Question& question) {
      if (questions == kMostQuestions) return;
      for (Choice next : question.choices) {
        next.meaning = choice.meaning + ", with " + next.meaning;
        next.options.insert(choice.options.begin(), choice.options.end());
        run(next, questions + 1);
      }
    } catch (const InputError& error) {
      const std::string_view cause = std::string_view(error.what()).substr(input.name().size() + 2);
      failures.push_back(fmt::format(". Taken for {}, it is refused: {}", choice.meaning, cause));
    }
  }
};

}  // namespace

void read_or_ask(Builder& builder, void (*read)(Builder&)) {
  try {
    read(builder);
  } catch (const Question& question) {
    Trials trials{builder, read};
    for (const Choice& choice : question.choices) trials.run(choice, 1);
    builder.input().fail(question.place, "{}{}{}{}", question.doubt,
                         trials.advice.empty() ? "" : ". Give ", fmt::join(trials.advice, ", or "),
                         fmt::join(trials.failures, ""));
  }
}

}  // namespace netfray::io
