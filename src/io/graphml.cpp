// GraphML. Graphs nested in nodes, as yEd writes groups, are read as part of the whole.

#include <unordered_set>
#include <vector>

#include "io/declared.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"
#include "io/xml.hpp"

namespace netfray::io {
namespace {

// The attribute with the weights, or the labels. NetworkX declares a <key> for each type that its
// values have.
struct KeyChoice {
  std::unordered_set<std::string_view> keys;
  std::string_view name;
  std::string_view fallback;
  int rank = 0;

  void offer(Element key, std::string_view key_name, int key_rank) {
    if (key_rank > rank) *this = {{}, key_name, {}, key_rank};
    if (rank == 0 || key_name != name) return;
    keys.insert(attribute(key, "id"));
    for (const Element child : key) {
      if (tag(child) == "default") fallback = trimmed(child.child_value());
    }
  }

  std::string_view value(Element element) const {
    const Element data = element.find_child([&](Element child) {
      return tag(child) == "data" && keys.contains(attribute(child, "key"));
    });
    if (data.empty()) return fallback;
    const Element drawn = data.find_node([](Element inner) { return tag(inner) == "NodeLabel"; });
    return trimmed((drawn.empty() ? data : drawn).child_value());
  }
};

// yEd keeps a node's label in its drawing.
int label_rank(Element key, std::string_view name) {
  if (attribute(key, "yfiles.type") == "nodegraphics") return 1;
  return lowercase(name) == "name" ? 3 : lowercase(name) == "label" ? 2 : 0;
}

Listing listing_of(Element edge) {
  const std::string_view usual = attribute(edge.parent(), "edgedefault");
  const pugi::xml_attribute own = edge.attribute("directed");
  if (usual.empty() && own.empty()) return Listing::plain;
  return own.as_bool(usual == "directed") ? Listing::arcs : Listing::edges;
}

class GraphmlReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    const Element root = parse_xml(builder_, document_, "graphml");
    GraphChoice choice(builder_);
    Element graph;
    for (const Element child : root) {
      if (tag(child) == "key") read_key(child);
      if (tag(child) == "graph" && choice.takes(place(child))) graph = child;
    }
    choice.check();
    read_graph(graph, 1);
    declared_.settle(
        serial_ids_ && trimmed(child_called(root, "desc").child_value()) != kIdsAreNames,
        !edges_.empty());
    for (const Element edge : edges_) {
      const Place at = place(edge);
      builder_.list_as(listing_of(edge));
      builder_.edge(declared_.find(attribute(edge, "source"), at),
                    declared_.find(attribute(edge, "target"), at),
                    builder_.needs_values() ? weight_.value(edge) : "", at);
    }
  }

 private:
  void read_key(Element key) {
    const std::string_view domain = attribute(key, "for");
    const std::string_view name =
        attribute(key, key.attribute("attr.name").empty() ? "id" : "attr.name");
    if (is_one_of(domain, {"edge", "all", ""})) weight_.offer(key, name, declared_.offer(name));
    if (!is_one_of(domain, {"node", "all", ""})) return;
    label_.offer(key, name, label_rank(key, name));
    if (!key.attribute("yfiles.type").empty()) return;
    node_keys_[attribute(key, "id")] = name;
    const std::string_view fallback = trimmed(child_called(key, "default").child_value());
    if (!fallback.empty()) defaults_.add(name, fallback);
  }

  void describe(Element node) {
    defaults_.give(declared_);
    for (const Element data : node) {
      const auto key = node_keys_.find(attribute(data, "key"));
      if (tag(data) == "data" && key != node_keys_.end())
        declared_.describe(key->second, trimmed(data.child_value()));
    }
  }

  void read_graph(Element graph, int depth) {
    if (depth > kMaxNesting)
      input_.fail(place(graph), "graphs are nested deeper than the limit of {}", kMaxNesting);
    if (depth == 2 && !nested_) builder_.note("nested graphs read as part of the whole");
    nested_ |= depth == 2;
    Count nodes = 0;
    Count edges = 0;
    for (const Element child : graph) {
      const std::string_view kind = tag(child);
      if (kind == "hyperedge" || kind == "locator")
        input_.fail(place(child), "a {} cannot be read; only nodes and edges can", kind);
      if (kind == "node") {
        ++nodes;
        const std::string_view id = attribute(child, "id");
        serial_ids_ &= is_serial_id(id);
        declared_.declare(id, label_.value(child), place(child));
        describe(child);
      } else if (kind == "edge") {
        ++edges;
        edges_.push_back(child);
      } else {
        continue;
      }
      for (const Element inner : child) {
        if (tag(inner) == "graph") read_graph(inner, depth + 1);
      }
    }
    check_count(graph, "parse.nodes", nodes);
    check_count(graph, "parse.edges", edges);
  }

  void check_count(Element graph, const char* name, Count found) const {
    const std::optional<Count> stated = parse_count(attribute(graph, name));
    if (stated && *stated != found && !nested_)
      input_.fail(place(graph), "{} says {}, but there are {}", name, *stated, found);
  }

  pugi::xml_document document_;
  DeclaredGraph declared_{builder_};
  std::vector<Element> edges_;
  KeyChoice weight_{};
  KeyChoice label_{};
  std::unordered_map<std::string_view, std::string_view> node_keys_;  ///< their names, by id
  NodeDefaults defaults_;
  bool serial_ids_ = true;
  bool nested_ = false;
};

}  // namespace

void read_graphml(Builder& builder) { GraphmlReader(builder).read(); }

}  // namespace netfray::io
