// Node-link JSON: a list of nodes and a list of links, as NetworkX, D3 and Cytoscape have them.

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <vector>

#include "io/declared.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

using JsonValue = nlohmann::json;  // unordered, since the ordered kind is slow on wide objects

constexpr std::string_view kPlaceKey = "@place";

// The parser keeps no positions, and takes no NaN or Infinity, which Python writes. So each object
// gains a member with its place, and those words become null. The lines stay as they are.
std::string with_places(const Input& input) {
  const std::string_view text = input.text();
  std::string json;
  std::vector<Place> open;
  for (Place at = 0, size = 1; at < text.size(); at += size, size = 1) {
    const char letter = text[at];
    if (letter == '"') {
      while (at + size < text.size() && text[at + size] != '"')
        size += text[at + size] == '\\' ? 2 : 1;
      ++size;
    } else if (letter == '{' || letter == '[') {
      open.push_back(at);
      if (open.size() > kMaxNesting)
        input.fail(at, "lists are nested deeper than the limit of {}", kMaxNesting);
    } else if ((letter == '}' || letter == ']') && !open.empty()) {
      const bool empty = json[json.find_last_not_of(" \t\n")] == '{';
      if (letter == '}')
        json += fmt::format("{}\"{}\":{}", empty ? "" : ",", kPlaceKey, open.back());
      open.pop_back();
    } else {
      for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
        if (letter == word[0] && text.substr(at).starts_with(word)) size = word.size();
      }
    }
    json += letter != '"' && size > 1 ? "null" : text.substr(at, size);
  }
  return json;
}

JsonValue parse_json(const Input& input) {
  const std::string json = with_places(input);
  try {
    return JsonValue::parse(json);
  } catch (const JsonValue::parse_error& error) {
    std::string_view rest = input.text();
    for (const char letter : std::string_view(json).substr(0, error.byte - 1)) {
      if (letter == '\n') take_line(rest);
    }
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find(';'));  // what follows may quote much of the file
    cause.remove_prefix(std::min(cause.find(" - "), cause.size() - 3) + 3);
    if (has(cause, "UTF-8"))
      input.fail(input.place(rest), "this is not UTF-8; give --encoding, such as WINDOWS-1252");
    input.fail(input.place(rest), "the JSON is broken or cut short: {} near {}", cause,
               in_quotes(trimmed(rest.substr(0, rest.find('\n')))));
  } catch (const JsonValue::out_of_range&) {
    input.fail("a number is too large");
  }
}

// Null if there is none.
const JsonValue& member(const JsonValue& object, std::string_view key) {
  static const JsonValue none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

class NodeLinkReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    gather();
    const bool by_position = ends_are_positions();
    if (by_position && !links_.empty()) builder_.note("links give their ends by position, from 0");
    declare_nodes(by_position);
    for (const Link& link : links_) {
      for (const auto& [key, value] : link.fields->get_ref<const JsonValue::object_t&>()) {
        if (!is_one_of(key, {"source", "target", kPlaceKey})) offer(key);
      }
    }
    declared_.settle(
        serial_ids_ && text_of(member(member(root_, "graph"), "comment")) != kIdsAreNames,
        !links_.empty());

    builder_.list_as(listing());
    for (const Link& link : links_) {
      builder_.edge(
          declared_.find(link.source, link.place), declared_.find(link.target, link.place),
          builder_.needs_values() ? text_of(member(*link.fields, weight_key_)) : "", link.place);
    }
  }

 private:
  struct Listed {
    std::string id;
    std::string label;
    Place place;
    const JsonValue* item = nullptr;
  };
  struct Link {
    std::string source;
    std::string target;
    const JsonValue* fields;
    Place place;
  };

  static Place place_of(const JsonValue& item) {
    return item.is_object() ? member(item, kPlaceKey).get<Place>() : 0;
  }

  static std::string text_of(const JsonValue& value) {
    if (value.is_string()) return std::string(trimmed(value.get_ref<const std::string&>()));
    if (value.is_number_float()) return fmt::to_string(value.get<double>());
    if (!value.is_array()) return value.is_null() || value.is_object() ? "" : value.dump();
    std::string tuple;  // as Python prints the node of a grid
    for (const JsonValue& part : value) tuple += (tuple.empty() ? "" : ", ") + text_of(part);
    return "(" + tuple + ")";
  }

  std::string id_of(const JsonValue& value, Place place) const {
    if (value.is_number_float() && std::abs(value.get<double>()) >= 0x1p53)
      input_.fail(place, "the id {} has lost digits; write it in quotes", text_of(value));
    return value.is_string() ? value.get<std::string>() : text_of(value);
  }

  // Cytoscape has one list, or an object with two, under "elements" or at the top.
  void gather() {
    const JsonValue& lists = root_.contains("elements") ? member(root_, "elements") : root_;
    if (lists.is_array()) {
      for (const JsonValue& item : lists) {
        const JsonValue& group = member(item, "group");
        const bool is_node = is_wrapped(item) && group != "edges" &&
                             (group == "nodes" || !member(item, "data").contains("target"));
        is_node ? add_node(item) : add_link(item);
      }
      return;
    }
    if (!lists.contains("links") && !lists.contains("edges") && &lists == &root_)
      input_.fail("this JSON has no \"links\", \"edges\" or \"elements\", so it is no network");
    for (const std::string_view key : {"nodes", "links", "edges"}) {
      const JsonValue& list = member(lists, key);
      if (!list.is_array() && !list.is_null()) input_.fail("\"{}\" must be a list", key);
      for (const JsonValue& item : list) key == "nodes" ? add_node(item) : add_link(item);
    }
  }

  // Cytoscape keeps an element's fields under "data".
  static bool is_wrapped(const JsonValue& item) {
    const bool plain = item.contains("id") || item.contains("source") || item.contains("name");
    return !plain && member(item, "data").is_object();
  }

  void add_node(const JsonValue& item) {
    const JsonValue& fields = is_wrapped(item) ? member(item, "data") : item;
    const Place place = place_of(item);
    std::string label = text_of(member(fields, fields.contains("name") ? "name" : "label"));
    std::string id = id_of(item.is_object() ? member(fields, "id") : item, place);
    has_ids_ |= !id.empty();
    if (is_wrapped(item)) groups_.insert(id_of(member(fields, "parent"), place));
    nodes_.push_back({id.empty() ? label : std::move(id), std::move(label), place, &item});
  }

  void add_link(const JsonValue& item) {
    const JsonValue& fields = is_wrapped(item) ? member(item, "data") : item;
    const Place place = place_of(item);
    const auto end = [&](std::string_view key) {
      const JsonValue* value = &member(fields, key);
      // D3's simulation puts the node itself there.
      if (value->is_object()) value = &member(*value, value->contains("id") ? "id" : "index");
      if (value->is_null()) input_.fail(place, "each link needs a \"source\" and a \"target\"");
      numbered_ends_ &= value->is_number();
      return id_of(*value, place);
    };
    links_.push_back({end("source"), end("target"), &fields, place});
  }

  // Where ids and positions both fit the ends, they give the same shape, and ids go first. Ids
  // that fit only some ends show a missing node, unless they count from 1 and the ends from 0.
  bool ends_are_positions() const {
    if (nodes_.empty() || !numbered_ends_) return false;
    std::unordered_set<std::string_view> ids;
    bool from_one = true;
    for (const Listed& node : nodes_) {
      ids.insert(node.id);
      from_one &= parse_count(node.id) == ids.size();
    }
    Count known = 0;
    for (const Link& link : links_) {
      for (const std::string* end : {&link.source, &link.target}) {
        if (has_ids_ && parse_count(*end).value_or(nodes_.size()) >= nodes_.size()) return false;
        known += ids.count(*end);
      }
    }
    const bool usable = has_ids_ || (ids.size() == nodes_.size() && !ids.contains(""));
    return !usable || (known < 2 * links_.size() && (known == 0 || from_one || !has_ids_));
  }

  void declare_nodes(bool by_position) {
    const bool unlisted = nodes_.empty();
    std::unordered_set<std::string_view> ends;
    for (Count i = 0; i < links_.size() && (unlisted || !groups_.empty()); ++i) {
      for (const std::string* end : {&links_[i].source, &links_[i].target}) {
        if (ends.insert(*end).second && unlisted) nodes_.push_back({*end, "", links_[i].place});
      }
    }
    Count boxes = 0;
    for (Count i = 0; i < nodes_.size(); ++i) {
      auto& [id, label, place, item] = nodes_[i];
      if (by_position) {
        if (!is_serial_id(id) || label.empty()) label = id;
        id = std::to_string(i);
      }
      if (!id.empty() && groups_.contains(id) && !ends.contains(id)) {
        ++boxes;
        continue;
      }
      serial_ids_ &= is_serial_id(id);
      declared_.declare(id, label, place);
      if (item != nullptr && item->is_object()) describe(*item);
    }
    if (boxes > 0) builder_.note(counted(boxes, "group") + " of nodes left out");
  }

  // Cytoscape has a "position" with x and y, and NetworkX a "pos" that lists them.
  void describe(const JsonValue& item) {
    const JsonValue& fields = is_wrapped(item) ? member(item, "data") : item;
    const JsonValue& pair = member(fields, "pos");
    for (const auto& [axis, at] : {std::pair{"x", 0}, std::pair{"y", 1}}) {
      const bool listed = pair.is_array() && pair.size() == 2;
      declared_.describe(axis, text_of(listed ? pair[at] : member(member(item, "position"), axis)));
    }
    for (const auto& [key, value] : fields.get_ref<const JsonValue::object_t&>()) {
      if (value.is_primitive() && !is_one_of(key, {"id", kPlaceKey}))
        declared_.describe(key, text_of(value));
    }
  }

  void offer(std::string_view key) {
    const int best = declared_.best_rank();
    if (declared_.offer(key) > best) weight_key_ = key;
  }

  Listing listing() const {
    if (!root_.contains("directed")) return Listing::plain;
    const std::string word = lowercase(text_of(member(root_, "directed")));
    if (!is_one_of(word, {"true", "false", "1", "0"}))
      input_.fail("\"directed\" is {}, but must be true or false", or_missing(word));
    return is_one_of(word, {"true", "1"}) ? Listing::arcs : Listing::edges;
  }

  const JsonValue root_ = parse_json(input_);
  DeclaredGraph declared_{builder_};
  std::vector<Listed> nodes_;
  std::vector<Link> links_;
  std::unordered_set<std::string> groups_;  ///< Cytoscape's boxes around other nodes
  std::string_view weight_key_;
  bool has_ids_ = false;
  bool numbered_ends_ = true;
  bool serial_ids_ = true;
};

}  // namespace

bool opens_as_json(std::string_view text) {
  text = trimmed(text);
  return (text.starts_with('{') && trimmed(text.substr(1)).starts_with('"')) ||
         (text.starts_with('[') && trimmed(text.substr(1)).starts_with('{'));
}

void read_node_link(Builder& builder) { NodeLinkReader(builder).read(); }

}  // namespace netfray::io
