// GML: nested lists of keys and values, as in graph [ node [ id 1 ] edge [ source 1 target 2 ] ].

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "io/declared.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

class GmlReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    GraphChoice choice(builder_);
    read_list({}, [&](std::string_view key, std::string_view value) {
      if (is(key, "graph") && value == "[" && choice.takes(input_.place(key))) read_graph(key);
    });
    choice.check();

    declare_groups();
    declared_.settle(true, !edges_.empty());
    for (const Link& edge : edges_) {
      builder_.edge(declared_.find(edge.source, edge.place),
                    declared_.find(edge.target, edge.place),
                    edge.rank == declared_.best_rank() ? edge.weight : "", edge.place);
    }
  }

 private:
  struct Link {
    Place place;
    std::string_view source{};
    std::string_view target{};
    std::string_view weight{};
    int rank = 0;
  };

  struct Group {
    std::string_view id;
    std::string label;
    Place place;
  };

  static bool is(std::string_view key, std::string_view word) {
    return key.size() == word.size() && (key == word || lowercase(key) == word);
  }
  static std::string_view unquoted(std::string_view value) {
    return value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
  }

  static bool is_true(std::string_view value) {
    return !is_one_of(lowercase(unquoted(value)), {"0", "false"});
  }
  // +3 and 03 are the integer 3.
  static std::string_view as_id(std::string_view value) {
    const std::string_view digits = value.substr(value.starts_with('+') ? 1 : 0);
    if (!parse_count(digits)) return unquoted(value);
    return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
  }

  // A bracket, a string with its quotes, or a word; empty at the end.
  std::string_view take_token() {
    while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == '#')) {
      if (rest_[0] == '#') {
        take_line(rest_);
      } else {
        rest_.remove_prefix(1);
      }
    }
    const auto ends_word = [](char c) { return is_space(c) || c == '[' || c == ']' || c == '"'; };
    std::size_t size = std::ranges::find_if(rest_, ends_word) - rest_.begin();
    if (rest_.starts_with('"')) {
      size = rest_.find('"', 1) + 1;
      if (size == 0) input_.fail(input_.place(rest_), "this string has no closing quote");
    } else if (size == 0 && !rest_.empty()) {
      size = 1;
    }
    const std::string_view token = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return token;
  }

  // Calls visit(key, value) up to the end of the list that `owner` opened, or of the file. Where
  // the value is "[", visit may read that list itself; else it is passed over.
  template <class Visit>
  void read_list(std::string_view owner, const Visit& visit) {
    for (int skipping = 0;;) {
      const std::string_view key = take_token();
      if (key.empty()) {
        if (owner.empty() && skipping == 0) return;
        input_.fail(input_.place(owner.empty() ? key : owner),
                    "the file ends before the list's closing ]; it may be cut short");
      }
      if (key == "]" && (skipping > 0 || !owner.empty())) {
        if (skipping-- == 0) return;
        continue;
      }
      const Place place = input_.place(key);
      if (has("[]\"+-.", key.substr(0, 1)) || is_digit(key[0]))
        input_.fail(place, "{} stands where GML has a key, such as id", in_quotes(key));
      const std::string_view value = take_token();
      if (value.empty() || value == "]") input_.fail(place, "{} has no value", in_quotes(key));
      const std::size_t unread = rest_.size();
      if (skipping == 0) visit(key, value);
      if (value == "[" && rest_.size() == unread && ++skipping > kMaxNesting)
        input_.fail(place, "lists are nested deeper than the limit of {}", kMaxNesting);
    }
  }

  void read_graph(std::string_view owner) {
    read_list(owner, [&](std::string_view key, std::string_view value) {
      if (is(key, "directed")) builder_.list_as(is_true(value) ? Listing::arcs : Listing::edges);
      if (is(key, "node") && value == "[") read_node(key);
      if (is(key, "edge") && value == "[") read_edge(key);
    });
  }

  void set_once(std::string_view& field, std::string_view key, std::string_view value) const {
    if (!field.empty()) input_.fail(input_.place(key), "a second {} in one list", key);
    field = as_id(value);
  }

  void read_node(std::string_view owner) {
    std::string_view id;
    std::string_view label;
    std::string_view name;
    bool group = false;
    std::map<std::string, std::string_view> attributes;
    read_list(owner, [&](std::string_view key, std::string_view value) {
      if (value == "[") {
        if (is(key, "graphics")) read_drawn_place(key, attributes);
        return;
      }
      if (is(key, "id")) return set_once(id, key, value);
      attributes[std::string(key)] = unquoted(value);
      if (is(key, "label")) label = unquoted(value);
      if (is(key, "name")) name = unquoted(value);
      if (is(key, "isgroup")) group = is_true(value);
    });
    const std::string text = without_entities(label.empty() ? name : label);
    if (group) return groups_.push_back({id, text, input_.place(owner)});
    declared_.declare(id, text, input_.place(owner));
    for (const auto& [key, value] : attributes) declared_.describe(key, without_entities(value));
  }

  void read_drawn_place(std::string_view owner, std::map<std::string, std::string_view>& into) {
    read_list(owner, [&](std::string_view key, std::string_view value) {
      if (value != "[" && (is(key, "x") || is(key, "y")))
        into.emplace(lowercase(key), unquoted(value));
    });
  }

  // yEd's groups are boxes drawn around nodes. One is a node itself only if an edge ends at it.
  void declare_groups() {
    if (groups_.empty()) return;
    std::unordered_set<std::string_view> ends;
    for (const Link& edge : edges_) ends.insert({edge.source, edge.target});
    const Count boxes =
        std::erase_if(groups_, [&](const Group& group) { return !ends.contains(group.id); });
    for (const auto& [id, label, place] : groups_) declared_.declare(id, label, place);
    if (boxes > 0) builder_.note(counted(boxes, "group") + " of the drawing skipped");
    if (!groups_.empty()) builder_.note(counted(groups_.size(), "group") + " with edges kept");
  }

  void read_edge(std::string_view owner) {
    Link edge{input_.place(owner)};
    read_list(owner, [&](std::string_view key, std::string_view value) {
      if (value == "[") return;
      if (is(key, "source")) return set_once(edge.source, key, value);
      if (is(key, "target")) return set_once(edge.target, key, value);
      if (const int rank = declared_.offer(key); rank > edge.rank)
        edge.rank = rank, edge.weight = unquoted(value);
    });
    edges_.push_back(edge);
  }

  std::string_view rest_ = input_.text();
  DeclaredGraph declared_{builder_};
  std::vector<Link> edges_;
  std::vector<Group> groups_;
};

}  // namespace

void read_gml(Builder& builder) { GmlReader(builder).read(); }

}  // namespace netfray::io
