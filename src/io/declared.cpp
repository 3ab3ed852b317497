#include "io/declared.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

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

bool GraphChoice::takes(Place place) {
  ++seen_;
  if (options_.contains("graph")) return seen_ == options_.count("graph");
  if (seen_ > 1) input_.fail(place, "a second graph; choose one, as in --graph 1 or --graph 2");
  return true;
}

void GraphChoice::check() const {
  if (seen_ == 0) input_.fail("there is no graph; if the format is another, give --format");
  if (options_.contains("graph") && options_.count("graph") > seen_)
    input_.fail("--graph is {}, but the file has {}", options_.count("graph"),
                counted(seen_, "graph"));
}

void DeclaredGraph::declare(std::string_view id, std::string_view label, Place place) {
  if (id.empty()) input_.fail(place, "a node has no id");
  const auto [found, is_new] = positions_.emplace(id, ids_.size());
  if (!is_new) {
    input_.fail(place, "the id {} is already that of the node on {}", in_quotes(id),
                input_.locate(places_[found->second]));
  }
  ids_.push_back(id);
  labels_.emplace_back(trimmed(label));
  places_.push_back(place);
}

void DeclaredGraph::describe(std::string_view attribute, std::string_view value) {
  if (!value.empty()) described_[std::string(attribute)][ids_.size() - 1] = value;
}

int DeclaredGraph::offer(std::string_view attribute) {
  if (attributes_.size() < 20 && std::ranges::count(attributes_, attribute) == 0)
    attributes_.emplace_back(attribute);
  const int rank = weight_rank(options_, attribute);
  if (rank > best_rank_) best_rank_ = rank, best_ = attribute;
  return rank;
}

void DeclaredGraph::settle(bool prefer_labels, bool has_edges) {
  if (!prefer_labels) labels_.clear();
  const bool by_label = labels_can_name(builder_, labels_);
  for (std::size_t i = 0; i < ids_.size(); ++i)
    handles_.push_back(builder_.node(by_label ? labels_[i] : ids_[i], places_[i]));
  for (const auto& [attribute, values] : described_) {
    const auto is_name = [&](const auto& own) {
      return trimmed(own.second) == (by_label ? labels_[own.first] : ids_[own.first]);
    };
    if (is_one_of(lowercase(attribute), {"label", "name"}) && std::ranges::all_of(values, is_name))
      continue;
    for (const auto& [i, value] : values) builder_.attribute(handles_[i], attribute, value);
  }

  if (best_rank_ > 0) return builder_.set_weights("the attribute " + in_quotes(best_));
  if (!builder_.needs_values() || !has_edges) return;
  if (attributes_.empty())
    input_.fail("there are no weights; leave out {}", builder_.values_option());
  for (std::string& attribute : attributes_) attribute = in_quotes(attribute);
  input_.fail(
      "the edges have no attribute {}; choose among {} with --weight-column",
      in_quotes(options_.contains("weight_column") ? options_.text("weight_column") : "weight"),
      fmt::join(attributes_, ", "));
}

Handle DeclaredGraph::find(std::string_view id, Place place) const {
  if (id.empty()) input_.fail(place, "an edge needs both a source and a target");
  const auto found = positions_.find(id);
  if (found == positions_.end())
    input_.fail(place, "an edge ends at {}, but no node has that id", in_quotes(id));
  return handles_[found->second];
}

}  // namespace netfray::io
