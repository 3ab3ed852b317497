#pragma once

// What GML, GraphML and Pajek share: nodes are declared with an id and perhaps a label.

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/builder.hpp"

namespace netfray::io {

/// Whether these labels, one for each node, can be the nodes' names. Tells the user which it is.
bool labels_can_name(Builder& builder, std::span<const std::string> labels);

/// How well an attribute's name suits the weights: 0 not at all, more is better.
int weight_rank(const Values& options, std::string_view attribute);

/// Picks one of a file's graphs: its only one, or the one that the option "graph" numbers.
class GraphChoice : Reader {
 public:
  using Reader::Reader;

  /// Call where each graph begins; says whether to read it.
  bool takes(Place place);
  /// Call at the end of the file.
  void check() const;

 private:
  Count seen_ = 0;
};

/// Nodes by their ids, and edges with attributes. Declare the nodes and offer the attributes, call
/// settle(), then look up the ends of the edges.
class DeclaredGraph : Reader {
 public:
  using Reader::Reader;

  /// The id must outlive this object.
  void declare(std::string_view id, std::string_view label, Place place);
  /// Gives an attribute to the node that was declared last.
  void describe(std::string_view attribute, std::string_view value);
  /// Takes note of an attribute of the edges, and gives its weight_rank().
  int offer(std::string_view attribute);
  /// That of the attribute with the weights.
  int best_rank() const { return best_rank_; }
  /// Names the nodes, and refuses --weights where no attribute suits.
  void settle(bool prefer_labels, bool has_edges);
  Handle find(std::string_view id, Place place) const;

 private:
  std::unordered_map<std::string_view, Node> positions_;
  std::vector<std::string_view> ids_;
  std::vector<std::string> labels_;
  std::vector<Place> places_;
  std::vector<Handle> handles_;
  Attributes described_;  ///< by position
  List attributes_;       ///< the first few, for a refusal
  std::string_view best_;
  int best_rank_ = 0;
};

/// The values that a file declares for nodes that give none. Each node gets a copy, so they are
/// kept only up to a size, lest a short file claim all memory.
class NodeDefaults {
 public:
  void add(std::string_view attribute, std::string_view value) {
    bytes_ += 64 + value.size();
    if (bytes_ <= kMostBytes) all_.emplace_back(attribute, value);
  }
  void give(DeclaredGraph& graph) const {
    for (const auto& [attribute, value] : all_) graph.describe(attribute, value);
  }

 private:
  static constexpr std::size_t kMostBytes = 4096;
  std::vector<std::pair<std::string_view, std::string_view>> all_;
  std::size_t bytes_ = 0;
};

/// Replaces &amp;, &#233;, &eacute; and the like. Any other & stays.
std::string without_entities(std::string_view text);

}  // namespace netfray::io
