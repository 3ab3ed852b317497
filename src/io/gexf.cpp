// GEXF 1.0 to 1.3, as Gephi writes it. Nested nodes, and all times, are read as one network.

#include <vector>

#include "io/declared.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"
#include "io/xml.hpp"

namespace netfray::io {
namespace {

class GexfReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    GraphChoice choice(builder_);
    Element graph;
    for (const Element child : parse_xml(builder_, document_, "gexf")) {
      if (tag(child) == "graph" && choice.takes(place(child))) graph = child;
    }
    choice.check();
    read_level(graph, 1);
    if (attribute(graph, "mode") == "dynamic") builder_.note("all times read as one network");
    if (nested_) builder_.note("nested nodes read as part of the whole");

    declared_.settle(serial_ids_, !edges_.empty());
    own_weights_ = weight_rank(options_, "weight") == declared_.best_rank();
    if (column_rank_ < declared_.best_rank()) column_ = {};
    fallback_ = trimmed(child_called(column_, "default").child_value());
    if (const auto value = parse_number(fallback_))
      fallback_ = fmt::to_string(*value);  // may be long
    column_id_ = attribute(column_, "id");
    const Listing usual = listing_in(graph, "defaultedgetype", Listing::edges);
    for (const Element edge : edges_) {
      const Place at = place(edge);
      builder_.list_as(listing_in(edge, "type", usual));
      builder_.edge(declared_.find(attribute(edge, "source"), at),
                    declared_.find(attribute(edge, "target"), at),
                    builder_.needs_values() ? weight_of(edge) : "", at);
    }
  }

 private:
  // The graph, or a node, which may hold nodes and edges of its own.
  void read_level(Element parent, int depth) {
    if (depth > kMaxNesting)
      input_.fail(place(parent), "nodes are nested deeper than the limit of {}", kMaxNesting);
    for (const Element list : parent) {
      const bool of_edges = tag(list) == "attributes" && attribute(list, "class") == "edge";
      for (const Element item : list) {
        if (tag(item) == "attribute") of_edges ? read_column(item) : read_node_column(item);
        if (tag(item) == "edge") {
          edges_.push_back(item);
          if (!item.attribute("weight").empty()) declared_.offer("weight");
        } else if (tag(item) == "node") {
          nested_ |= depth > 1;
          serial_ids_ &= is_serial_id(attribute(item, "id"));
          declared_.declare(attribute(item, "id"), attribute(item, "label"), place(item));
          describe(item);
          read_level(item, depth + 1);
        }
      }
    }
  }

  static std::string_view title_of(Element column) {
    return attribute(column, column.attribute("title").empty() ? "id" : "title");
  }
  static std::string_view column_of(Element given) {
    return attribute(given, given.attribute("for").empty() ? "id" : "for");
  }

  void read_node_column(Element column) {
    node_columns_[attribute(column, "id")] = title_of(column);
    const std::string_view fallback = trimmed(child_called(column, "default").child_value());
    if (!fallback.empty()) defaults_.add(title_of(column), fallback);
  }

  void describe(Element node) {
    if (attribute(node, "label") != attribute(node, "id"))
      declared_.describe("label", attribute(node, "label"));
    for (const char* axis : {"x", "y"})
      declared_.describe(axis, attribute(child_called(node, "position"), axis));
    defaults_.give(declared_);
    for (const Element given : child_called(node, "attvalues")) {
      if (const auto column = node_columns_.find(column_of(given)); column != node_columns_.end())
        declared_.describe(column->second, attribute(given, "value"));
    }
  }

  void read_column(Element column) {
    const int rank = declared_.offer(title_of(column));
    if (rank > column_rank_) column_rank_ = rank, column_ = column;
  }

  Listing listing_in(Element element, const char* key, Listing otherwise) const {
    const std::string type = lowercase(attribute(element, key));
    if (type.empty() || type == "mixed") return otherwise;
    // The short words are those of version 1.0.
    if (is_one_of(type, {"directed", "dir"})) return Listing::arcs;
    if (is_one_of(type, {"undirected", "mutual", "sim", "simple", "dou", "double"}))
      return Listing::edges;
    input_.fail(place(element), "the {} is {}, but must be directed, undirected or mutual", key,
                in_quotes(type));
  }

  std::string_view weight_of(Element edge) const {
    std::string_view weight;
    for (const Element given : child_called(edge, "attvalues")) {
      const std::string_view key = column_of(given);
      if (key.empty() || key != column_id_) continue;
      const std::string_view value = trimmed(attribute(given, "value"));
      if (!weight.empty() && parse_number(value) != parse_number(weight)) {
        input_.fail(place(given), "this edge's weight changes in time; export one time, or omit {}",
                    builder_.values_option());
      }
      weight = value;
    }
    if (weight.empty() && own_weights_) weight = trimmed(attribute(edge, "weight"));
    if (weight.empty()) weight = fallback_;
    return weight.empty() && own_weights_ ? "1" : weight;  // Gephi leaves out a weight of 1
  }

  pugi::xml_document document_;
  DeclaredGraph declared_{builder_};
  std::vector<Element> edges_;
  std::unordered_map<std::string_view, std::string_view> node_columns_;  ///< their titles, by id
  NodeDefaults defaults_;
  Element column_;  ///< the declared attribute that best suits the weights
  int column_rank_ = 0;
  std::string_view column_id_;
  std::string fallback_;
  bool own_weights_ = false;  ///< GEXF's own "weight" suits as well
  bool serial_ids_ = true;
  bool nested_ = false;
};

}  // namespace

void read_gexf(Builder& builder) { GexfReader(builder).read(); }

}  // namespace netfray::io
