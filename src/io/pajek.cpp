// Pajek: *Vertices, then sections of edges, arcs, lists of either, or a matrix.

#include <array>
#include <string>
#include <vector>

#include "io/declared.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

class PajekReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    GraphChoice choice(builder_);
    bool of_network = true;  // a project file also holds partitions and vectors
    bool chosen = true;
    for (advance(); !line_.empty();) {
      std::string_view heading = line_;
      const Place place = input_.place(heading);
      const std::string section = lowercase(take_word(heading));
      if (!section.starts_with('*')) {
        input_.fail(place,
                    "{} stands outside a section such as *Vertices; if this is not a Pajek file, "
                    "give --format",
                    in_quotes(line_));
      }
      advance();
      if (section == "*network") {
        of_network = true;
      } else if (is_one_of(section,
                           {"*partition", "*vector", "*permutation", "*cluster", "*hierarchy"})) {
        of_network = false;
      } else if (of_network) {
        if (section == "*vertices") chosen = choice.takes(place);
        if (chosen) read_section(section, heading, place);
      }
      while (!(of_network && chosen) && in_section()) advance();
    }
    choice.check();
  }

 private:
  void advance() { line_ = take_content(rest_, "%#"); }
  bool in_section() const { return !line_.empty() && line_[0] != '*'; }

  void read_section(const std::string& section, std::string_view heading, Place place) {
    if (section == "*vertices") return read_vertices(heading);
    if (!is_one_of(section, {"*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"})) {
      input_.fail(
          place, "the section {} is not *Vertices, *Edges, *Arcs, *Edgeslist, *Arcslist or *Matrix",
          in_quotes(section));
    }
    if (handles_.empty()) input_.fail(place, "there are no nodes; *Vertices must come first");
    if (section == "*matrix") return read_matrix(place);
    builder_.list_as(section.starts_with("*arcs") ? Listing::arcs : Listing::edges);
    Count lines = 0;
    for (; in_section(); advance(), ++lines) section.ends_with("list") ? read_list() : read_edge();
    const std::optional<Count> stated = parse_count(trimmed(heading));
    if (stated && *stated != lines && !section.ends_with("list"))
      input_.fail(place, "the heading says {}, but the section has {}", *stated,
                  counted(lines, "line"));
  }

  std::string_view take_label(std::string_view& text) const {
    text = trimmed(text);
    if (!text.starts_with('"')) return take_word(text);
    // Quotes inside a label are not escaped. So it ends at a quote that ends a word: the first that
    // leaves all others in pairs, or else the last.
    const bool even = std::ranges::count(text, '"') % 2 == 0;
    std::optional<std::string_view> label;
    for (std::size_t end = 1, inside = 0; end < text.size(); ++end) {
      if (text[end] != '"') continue;
      const bool paired = inside++ % 2 == 0 && even;
      if (end + 1 < text.size() && !is_space(text[end + 1])) continue;
      label = text.substr(1, end - 1);
      if (paired) break;
    }
    if (!label) input_.fail(input_.place(text), "this label has no closing quote");
    text.remove_prefix(label->size() + 2);
    return trimmed(*label);
  }

  void read_vertices(std::string_view heading) {
    const Place place = input_.place(heading);
    const Node nodes = input_.node_count(take_word(heading));
    if (const std::string_view word = take_word(heading); parse_count(word))
      first_mode_ = input_.count(word, "the size of the first mode", 0, nodes);

    std::vector<std::string> labels;
    std::vector<std::pair<Node, std::array<std::string_view, 2>>> drawn;
    std::vector<bool> listed(nodes);
    for (; in_section(); advance()) {
      std::string_view line = line_;
      const Count id = input_.count(take_word(line), "the vertex", 1, nodes);
      if (listed[id - 1]) input_.fail(input_.place(line_), "the vertex {} is listed twice", id);
      listed[id - 1] = true;
      labels.resize(std::max<std::size_t>(labels.size(), id));
      labels[id - 1] = without_entities(take_label(line));
      const std::array xy{take_word(line), take_word(line)};
      if (parse_number(xy[0]) && parse_number(xy[1])) drawn.emplace_back(id - 1, xy);
    }
    if (line_.empty() && !labels.empty() && labels.size() < nodes)
      input_.fail(place, "the file ends after vertex {} of {}", labels.size(), nodes);
    if (!std::ranges::all_of(labels, &std::string::empty)) {
      labels.resize(nodes);
      for (Node v = 0; v < nodes; ++v) {
        if (labels[v].empty()) labels[v] = std::to_string(v + 1);
      }
    }
    const bool by_label = labels_can_name(builder_, labels);
    for (Node v = 0; v < nodes; ++v)
      handles_.push_back(by_label ? builder_.node(labels[v], place) : builder_.node(v + 1));
    // NetworkX writes zeros for nodes that have no place.
    const auto at_origin = [](auto& own) {
      return parse_number(own.second[0]) == 0 && parse_number(own.second[1]) == 0;
    };
    if (std::ranges::all_of(drawn, at_origin)) return;
    for (const auto& [v, xy] : drawn) {
      builder_.attribute(handles_[v], "x", xy[0]);
      builder_.attribute(handles_[v], "y", xy[1]);
    }
  }

  Handle vertex(std::string_view word) const {
    return handles_[input_.count(word, "a vertex", 1, handles_.size()) - 1];
  }

  void read_edge() {
    std::string_view line = line_;
    std::string_view first = take_word(line);
    if (first.ends_with(':')) first = take_word(line);  // the number of a relation
    const Handle u = vertex(first);
    const Handle v = vertex(take_word(line));
    // The weight may be left out before a drawing parameter, such as "c Blue", or time intervals.
    const std::string word = lowercase(take_word(line));
    const bool plain =
        word.empty() || word[0] == '[' ||
        is_one_of(word, {"w",  "c",  "p",   "s",    "a",  "ap", "l",  "lp", "lr", "lphi",
                         "lc", "la", "fos", "font", "h1", "h2", "a1", "a2", "k1", "k2"});
    if (!plain && !has_weights_) builder_.set_weights("the values of the lines");
    has_weights_ |= !plain;
    builder_.edge(u, v, plain ? std::string_view("1") : word, input_.place(line_));
  }

  void read_list() {
    std::string_view line = line_;
    const Handle u = vertex(take_word(line));
    for (auto word = take_word(line); !word.empty(); word = take_word(line))
      builder_.edge(u, vertex(word.substr(word[0] == '-' ? 1 : 0)), 1.0, input_.place(line_));
  }

  // The rows of a bipartite matrix are the first mode, and its columns the second.
  void read_matrix(Place place) {
    const Count rows = first_mode_ > 0 ? first_mode_ : handles_.size();
    const Count columns = handles_.size() - first_mode_;
    builder_.list_as(first_mode_ == 0 ? Listing::matrix : Listing::plain);
    builder_.set_full();
    Count cell = 0;
    for (; in_section(); advance()) {
      std::string_view line = line_;
      for (auto word = take_word(line); !word.empty(); word = take_word(line), ++cell) {
        const Place at = input_.place(word);
        const std::optional<double> value = parse_number(word);
        if (!value) input_.fail(at, "{} should be a number", in_quotes(word));
        if (cell == rows * columns) input_.fail(at, "too many numbers for {} by {}", rows, columns);
        if (*value == 0) continue;
        has_weights_ |= *value != 1;
        builder_.see_entry(cell / columns, cell % columns);
        builder_.edge(handles_[cell / columns], handles_[first_mode_ + cell % columns], *value, at);
      }
    }
    if (cell < rows * columns)
      input_.fail(place, "{} numbers are too few for {} by {}", cell, rows, columns);
    if (has_weights_ || builder_.needs_values()) builder_.set_weights("the matrix's values");
  }

  std::string_view rest_ = input_.text();
  std::string_view line_;
  std::vector<Handle> handles_;
  Count first_mode_ = 0;
  bool has_weights_ = false;
};

}  // namespace

void read_pajek(Builder& builder) { PajekReader(builder).read(); }

}  // namespace netfray::io
