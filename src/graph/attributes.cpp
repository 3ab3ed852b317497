#include "graph/attributes.hpp"

#include <algorithm>
#include <cmath>

#include "core/refuse.hpp"
#include "core/text.hpp"

namespace netfray {
namespace {

// How R, pandas and databases write that there is no value.
bool says_missing(std::string_view text) {
  constexpr std::string_view kMarks[] = {"NA", "NaN", "nan", "N/A", "#N/A", "<NA>", "NULL", "\\N"};
  return std::ranges::count(kMarks, text) > 0;
}

bool is_two_capitals(std::string_view text) {
  return text.size() == 2 && std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

}  // namespace

const Attribute* attribute_called(const Network& network, std::string_view name) {
  const Attributes& all = network.attributes;
  auto found = all.find(name);
  if (found == all.end())
    found = std::ranges::find(all, lowercase(name), [](auto& one) { return lowercase(one.first); });
  return found == all.end() ? nullptr : &found->second;
}

const Attribute& find_attribute(const Network& network, std::string_view name) {
  if (const Attribute* found = attribute_called(network, name)) return *found;
  if (network.attributes.empty()) {
    refuse("the nodes have no attributes, and so no {}; give them with --node-table FILE",
           in_quotes(name));
  }
  std::vector<std::string_view> known;
  for (const auto& [other, values] : network.attributes) known.emplace_back(other);
  refuse_unknown("attribute", name, known);
}

std::vector<double> numbers_of(const Network& network, std::string_view name) {
  std::vector<double> numbers(network.graph.nodes, NAN);
  for (const auto& [v, text] : find_attribute(network, name)) {
    if (says_missing(text)) continue;
    const std::optional<double> number = parse_number(text);
    if (!number) {
      refuse("the {} of node {} is {}, but must be a number", in_quotes(name),
             in_quotes(network.name(v)), in_quotes(text));
    }
    numbers.at(v) = *number;
  }
  return numbers;
}

std::map<std::string, std::vector<Count>> groups_of(const Network& network, std::string_view name) {
  std::map<std::string, std::vector<Count>> groups;
  for (auto [v, text] : find_attribute(network, name)) {
    // A space that does not break looks like any other.
    for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string::npos;)
      text.replace(at, 2, " ");
    groups[text].push_back(v);
  }
  // Among such codes, NA is Namibia or North America.
  const bool codes = groups.size() > 1 && std::ranges::all_of(groups, [](const auto& group) {
                       return is_two_capitals(group.first) || says_missing(group.first);
                     });
  std::erase_if(groups, [&](const auto& group) {
    return says_missing(group.first) && !(codes && group.first == "NA");
  });
  if (groups.empty()) refuse("no node has a value for {}", in_quotes(name));
  return groups;
}

}  // namespace netfray
