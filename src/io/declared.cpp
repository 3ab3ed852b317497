#include "io/declared.hpp"

#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <algorithm>
#include <unordered_set>

#include "core/text.hpp"
#include "io/words.hpp"

namespace netfray::io {

bool labels_can_name(Builder& builder, std::span<const std::string> labels) {
  builder.fact("names", "ids");
  if (builder.options().flag("keep_ids") || std::ranges::all_of(labels, &std::string::empty))
    return false;
  std::unordered_set<std::string_view> seen;
  for (const std::string& label : labels) {
    if (!label.empty() && seen.insert(label).second) continue;
    builder.note(label.empty()
                     ? "nodes named by id, since some have no label"
                     : "nodes named by id, since several have the label " + in_quotes(label));
    return false;
  }
  builder.fact("names", "labels");
  builder.note("nodes named by label");
  return true;
}

int weight_rank(const Values& options, std::string_view attribute) {
  const std::string name = lowercase(attribute);
  if (options.contains("weight_column")) {
    const std::string& wanted = options.text("weight_column");
    return attribute == wanted ? 2 : name == lowercase(wanted) ? 1 : 0;
  }
  if (is_one_of(name, {"weight", "weights", "edge weight"})) return 3;
  if (options.is("weights", name)) return 2;
  return name == "value" ? 1 : 0;
}

void refuse_missing_weights(const Builder& builder, const List& attributes) {
  if (attributes.empty()) builder.input().fail("there are no weights; leave out --weights");
  const Values& options = builder.options();
  List shown;
  for (const std::string& attribute : attributes) shown.push_back(in_quotes(attribute));
  builder.input().fail(
      "the edges have no attribute {}; choose among {} with --weight-column",
      in_quotes(options.contains("weight_column") ? options.text("weight_column") : "weight"),
      fmt::join(shown, ", "));
}

bool GraphChoice::takes(Place place) {
  ++seen_;
  if (builder_.options().contains("graph")) return seen_ == builder_.options().count("graph");
  if (seen_ > 1)
    builder_.input().fail(place, "a second graph; choose one, as in --graph 1 or --graph 2");
  return true;
}

void GraphChoice::check() const {
  const Values& options = builder_.options();
  if (seen_ == 0)
    builder_.input().fail("there is no graph; if the format is another, give --format");
  if (options.contains("graph") && options.count("graph") > seen_)
    builder_.input().fail("--graph is {}, but the file has {}", options.count("graph"),
                           counted(seen_, "graph"));
}

void DeclaredNodes::declare(std::string_view id, std::string_view label, Place place) {
  const Input& input = builder_.input();
  if (id.empty()) input.fail(place, "a node has no id");
  const auto [found, is_new] = positions_.emplace(id, ids_.size());
  if (!is_new) {
    input.fail(place, "the id {} is already that of the node on {}", in_quotes(id),
                input.locate(places_[found->second]));
  }
  ids_.push_back(id);
  labels_.emplace_back(trimmed(label));
  places_.push_back(place);
}

void DeclaredNodes::name(bool prefer_labels) {
  if (!prefer_labels) labels_.clear();
  const bool by_label = labels_can_name(builder_, labels_);
  for (std::size_t i = 0; i < ids_.size(); ++i)
    handles_.push_back(builder_.node(by_label ? labels_[i] : ids_[i], places_[i]));
}

Handle DeclaredNodes::find(std::string_view id, Place place) const {
  if (id.empty()) builder_.input().fail(place, "an edge needs both a source and a target");
  const auto found = positions_.find(id);
  if (found == positions_.end())
    builder_.input().fail(place, "an edge ends at {}, but no node has that id", in_quotes(id));
  return handles_[found->second];
}

std::string without_entities(std::string_view text) {
  if (!has(text, "&")) return std::string(text);
  std::string element = "<a>";
  for (const char letter : text) element += letter == '<' ? "&lt;" : std::string(1, letter);
  pugi::xml_document document;
  document.load_string((element + "</a>").c_str(), pugi::parse_escapes);
  return document.first_child().child_value();
}

}  // namespace netfray::io
