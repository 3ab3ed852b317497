#include "experiment/notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"

namespace netfray {
namespace {

constexpr std::size_t kMostToldApart = 3;

std::string without_numbers(std::string note) {
  std::erase_if(note, [](char letter) { return letter >= '0' && letter <= '9'; });
  return note;
}

// One for each, however many points its sweep has.
std::vector<const Source*> files_and_subjects(const Plan& plan) {
  std::vector<const Source*> all;
  for (const Source& source : plan.sources) {
    if ((source.model == nullptr || !source.cohort.empty()) &&
        (all.empty() || all.back()->name != source.name))
      all.push_back(&source);
  }
  return all;
}

std::string span_of(const std::vector<const Source*>& files, auto Outline::* size) {
  const auto [least, most] =
      std::ranges::minmax(files, {}, [&](const Source* file) { return file->before.*size; });
  const Count low = least->before.*size;
  const Count high = most->before.*size;
  return low == high ? fmt::to_string(low) : fmt::format("{} to {}", low, high);
}

}  // namespace

bool Notes::are_gathered(const Plan& plan) {
  return files_and_subjects(plan).size() > kMostToldApart;
}

void Notes::add(const std::string& network, const std::string& note) {
  Kind& kind = kinds_[without_numbers(note)];
  kind.alike &= kind.by_network.empty() || kind.by_network.begin()->second == note;
  kind.by_network.emplace(network, note);
}

List Notes::lines() const {
  List lines;
  for (const auto& [pattern, kind] : kinds_) {
    const auto& [first, note] = *kind.by_network.begin();
    if (kind.by_network.size() <= kMostToldApart) {
      for (const auto& [network, own] : kind.by_network)
        lines.push_back(in_quotes(network) + ": " + own);
    } else {
      lines.push_back(fmt::format(
          "{} networks: {}{}", kind.by_network.size(), note,
          kind.alike ? "" : fmt::format(" (the numbers are those of {})", in_quotes(first))));
    }
  }
  return lines;
}

List lines_on_reading(const Plan& plan) {
  std::vector<const Source*> files = files_and_subjects(plan);
  std::erase_if(files, [](const Source* source) { return source->model != nullptr; });
  List lines;
  if (files.size() <= kMostToldApart) {
    for (const Source* file : files) {
      const Outline& outline = file->before;
      lines.push_back(fmt::format("{}: {} nodes, {} {}", in_quotes(file->name), outline.nodes,
                                  outline.edges, outline.directed ? "arcs" : "edges"));
      for (const std::string& note : file->notes) lines.back() += "; " + note;
    }
    return lines;
  }
  Notes notes;
  for (const Source* file : files) {
    for (const std::string& note : file->notes) notes.add(file->name, note);
  }
  lines = notes.lines();
  lines.insert(lines.begin(),
               fmt::format("{} networks: {} nodes, {} edges", files.size(),
                           span_of(files, &Outline::nodes), span_of(files, &Outline::edges)));
  return lines;
}

}  // namespace netfray
