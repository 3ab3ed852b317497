// Graphviz DOT: nodes, chains of edges, attributes and subgraphs. An edge's end is a node, or a
// plain list of nodes in braces. Ports and all that only draws are passed over.

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "io/declared.hpp"
#include "io/dot_tokens.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// Takes "strict digraph name {", and gives the listing that it declares.
std::optional<Listing> take_dot_heading(DotTokens& tokens) {
  if (tokens.next().is_keyword("strict")) tokens.take();
  const DotToken kind = tokens.take();
  if (!kind.is_keyword("graph") && !kind.is_keyword("digraph")) return std::nullopt;
  if (tokens.next().is_name()) tokens.take();
  if (!tokens.take("{")) return std::nullopt;
  return kind.is_keyword("graph") ? Listing::edges : Listing::arcs;
}

// One graph, from after its opening brace.
class DotGraph : Reader {
 public:
  DotGraph(Builder& builder, DotTokens& tokens, Listing listing)
      : Reader(builder), tokens_(tokens), listing_(listing) {
    read_block({}, 1);
  }

  void build() {
    bool serial_ids = true;
    for (const Mention& node : nodes_) {
      serial_ids &= is_serial_id(node.id);
      declared_.declare(node.id, node.label, node.place);
    }
    declared_.settle(serial_ids, !links_.empty());
    builder_.list_as(listing_);
    std::vector<Handle> handles;
    handles.reserve(nodes_.size());
    for (const Mention& node : nodes_) handles.push_back(declared_.find(node.id, node.place));
    // DOT's own "weight" is 1 where it is left out.
    const std::string_view fallback =
        weight_rank(options_, "weight") == declared_.best_rank() ? "1" : "";
    for (const auto& [u, v, style, place] : links_) {
      check_arrow(style.arrow, place);
      const bool given = style.rank == declared_.best_rank() && !style.weight.empty();
      if (given && style.value) {
        builder_.edge(handles[u], handles[v], *style.value, place);
      } else {
        builder_.edge(handles[u], handles[v], given ? style.weight : fallback, place);
      }
    }
  }

 private:
  struct Mention {
    std::string_view id;
    Place place;
    std::string_view label{};
  };
  struct Style {
    std::string_view weight{};
    std::optional<double> value{};  ///< parsed once for all edges that share it, if it is needed
    int rank = 0;
    std::string_view arrow{};
  };
  struct Link {
    Count u;
    Count v;
    Style style;
    Place place;
  };
  using Group = std::vector<Count>;

  [[noreturn]] void refuse_next(std::string_view due) const {
    const DotToken& token = tokens_.next();
    if (token.kind == DotToken::end)
      input_.fail(token.place, "the file ends where {} is due; it may be cut short", due);
    input_.fail(token.place, "{} stands where DOT has {}; if it is part of a name, quote the name",
                in_quotes(token.text), due);
  }

  DotToken take_name(std::string_view due) {
    if (!tokens_.next().is_name()) refuse_next(due);
    return tokens_.take();
  }

  bool at_edge() const { return tokens_.next().is("--") || tokens_.next().is("->"); }

  template <class Visit>
  void read_attributes(const Visit& visit) {
    while (tokens_.take("[")) {
      while (!tokens_.take("]")) {
        const std::string_view key = take_name("an attribute or ]").text;
        if (!tokens_.take("=")) refuse_next("= and a value");
        visit(key, take_name("a value"));
        if (!tokens_.take(",")) tokens_.take(";");
      }
    }
  }

  void read_style(Style& style) {
    read_attributes([&](std::string_view key, const DotToken& value) {
      if (key == "dir") style.arrow = value.text;
      const int rank = declared_.offer(key);
      if (rank == 0 || rank < style.rank || !builder_.needs_values()) return;
      style = {trimmed(value.text), parse_number(trimmed(value.text)), rank, style.arrow};
    });
  }

  // Up to the closing brace. Gives the nodes that it names, unless it has edges or blocks too.
  std::optional<Group> read_block(Style style, int depth, std::string_view name = {}) {
    if (depth > kMaxNesting)
      input_.fail(tokens_.next().place, "blocks are nested deeper than the limit of {}",
                  kMaxNesting);

    Group named;
    bool plain = true;
    while (!tokens_.take("}")) {
      const DotToken& next = tokens_.next();
      if (next.is_keyword("edge")) {
        tokens_.take();
        read_style(style);
        if (!name.empty()) styled_.insert(name);
      } else if (next.is_keyword("node") || next.is_keyword("graph")) {
        tokens_.take();
        read_attributes([](std::string_view, const DotToken&) {});
      } else if (!tokens_.take(";")) {
        const std::optional<Group> nodes = read_statement(style, depth);
        if (nodes) named.insert(named.end(), nodes->begin(), nodes->end());
        plain &= nodes.has_value();
      }
    }

    if (!plain || !name.empty()) return std::nullopt;
    std::ranges::sort(named);
    named.erase(std::ranges::unique(named).begin(), named.end());
    return named;
  }

  // Nodes with commas between them, or a block. Empty for a setting such as rank=same.
  std::optional<Group> read_end(const Style& style, int depth) {
    std::string_view name;
    if (tokens_.next().is_keyword("subgraph")) {
      const Place place = tokens_.take().place;
      if (tokens_.next().is_name()) name = tokens_.take().text;
      if (styled_.contains(name))
        input_.fail(place, "a subgraph with defaults for edges is opened again; join its parts");
      if (!tokens_.next().is("{")) refuse_next("{");
    }
    if (tokens_.take("{")) return read_block(style, depth + 1, name);
    Group nodes;
    do {
      const DotToken id = take_name("a node or }");
      if (nodes.empty() && tokens_.take("=")) return take_name("a value"), nodes;
      while (tokens_.take(":")) take_name("a port");
      const auto [found, is_new] = positions_.emplace(id.text, nodes_.size());
      if (is_new) nodes_.push_back({id.text, id.place});
      nodes.push_back(found->second);
    } while (tokens_.take(","));
    return nodes;
  }

  // Gives the nodes of a statement that has no edges.
  std::optional<Group> read_statement(Style style, int depth) {
    const bool is_block = !tokens_.next().is_name();
    std::optional<Group> from = read_end(style, depth);
    if (!at_edge()) {
      std::string_view label;
      read_attributes([&](std::string_view key, const DotToken& value) {
        if (is_one_of(key, {"label", "name"}) && value.kind != DotToken::html) label = value.text;
      });
      if (is_block) return std::nullopt;
      if (!label.empty() && from->size() == 1) nodes_[from->front()].label = label;
      return from;
    }
    std::vector<Count> added;
    while (at_edge()) {
      const DotToken sign = tokens_.take();
      if (sign.is("->") != (listing_ == Listing::arcs))
        input_.fail(sign.place, "a graph has -- between its nodes, and a digraph has ->");
      std::optional<Group> to = read_end(style, depth);
      if (!from || !to)
        input_.fail(sign.place, "an edge ends at a subgraph; only a list such as {{a b}} is read");
      add_links(*from, *to, sign.place, added);
      from = std::move(to);
    }
    read_style(style);
    for (const Count link : added) links_[link].style = style;
    return std::nullopt;
  }

  void add_links(const Group& from, const Group& to, Place place, std::vector<Count>& added) {
    const Count limit = kMaxUnlistedNodes + input_.text().size();
    if (links_.size() + from.size() * to.size() > limit)
      input_.fail(place, "these lists make more edges than the limit of {} for this file", limit);
    for (const Count u : from) {
      for (const Count v : to) {
        added.push_back(links_.size());
        links_.push_back({u, v, {}, place});
      }
    }
  }

  // To Graphviz, dir only draws arrows. To its author, it may be the direction.
  void check_arrow(std::string_view arrow, Place place) const {
    const bool agrees =
        listing_ == Listing::arcs ? arrow == "forward" : is_one_of(arrow, {"none", "both"});
    if (arrow.empty() || agrees || options_.contains("directed")) return;
    input_.fail(place,
                "this edge is drawn with dir={}, against its sign; give --directed to go by the "
                "signs alone, or --no-directed",
                in_quotes(arrow));
  }

  DotTokens& tokens_;
  Listing listing_;
  DeclaredGraph declared_{builder_};
  std::vector<Mention> nodes_;
  std::unordered_map<std::string_view, Count> positions_;
  std::vector<Link> links_;
  std::unordered_set<std::string_view> styled_;  ///< subgraphs with defaults of their own
};

}  // namespace

bool opens_as_dot(std::string_view text) {
  DotTokens tokens(text.substr(0, kMaxNameBytes));
  return take_dot_heading(tokens).has_value();
}

void read_dot(Builder& builder) {
  DotTokens tokens(builder.input().text());
  GraphChoice choice(builder);
  while (tokens.next().kind != DotToken::end) {
    const Place place = tokens.next().place;
    const std::optional<Listing> listing = take_dot_heading(tokens);
    if (!listing)
      builder.input().fail(place,
                           "this stands outside a graph {{ }}; if it is not DOT, give --format");
    DotGraph graph(builder, tokens, *listing);
    if (choice.takes(place)) graph.build();
    tokens.take(";");
  }
  choice.check();
}

}  // namespace netfray::io
