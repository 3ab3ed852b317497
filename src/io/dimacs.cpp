// DIMACS: comments after a c, a line "p problem nodes links", and then "a u v weight" for each arc
// or "e u v" for each edge. The PACE challenges leave out the e.

#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

constexpr std::string_view kDimacsComments = "c%#";

class DimacsReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    std::string_view problem = take_content(rest_, kDimacsComments);
    const Place place = input_.place(problem);
    if (take_word(problem) != "p")
      input_.fail(place, "a line such as \"p edge 5 7\" must come first; else give --format");
    const std::string kind = lowercase(take_word(problem));
    if (is_one_of(kind, {"cnf", "wcnf", "sat", "min", "aux", "ocr", "hs"}))
      input_.fail(place, "the problem {} is no plain network, as sp, max or edge are", kind);
    nodes_ = input_.node_count(take_word(problem));
    const Count stated = input_.count(take_word(problem), "the number of links", 0, kMaxEdges);
    for (Count v = 1; v <= nodes_; ++v) builder_.node(v);

    for (std::string_view line; !(line = take_content(rest_, kDimacsComments)).empty();)
      read_line(line);
    // Colouring files differ on whether an edge counts, and is listed, once or at both ends.
    const Count found = builder_.records();
    if (found != stated && (has_arcs_ || (2 * found != stated && found != 2 * stated))) {
      input_.fail(place, "this says {}, but there are {}; if the file is whole, correct this line",
                  counted(stated, "link"), found);
    }
  }

 private:
  void read_line(std::string_view line) {
    const Place place = input_.place(line);
    const std::string_view kind = is_digit(line[0]) ? "e" : take_word(line);
    if (is_one_of(kind, {"n", "v", "d", "x"})) return;  // of nodes, positions and generators
    if (kind != "a" && kind != "e")
      input_.fail(place, "a line begins with {}, but must with a, e, n or c", in_quotes(kind));
    const Handle u = builder_.node(input_.count(take_word(line), "a node", 1, nodes_));
    const Handle v = builder_.node(input_.count(take_word(line), "a node", 1, nodes_));
    const std::string_view weight = take_word(line);
    if (!line.empty() && builder_.needs_values())
      input_.fail(place, "a link has several values; leave out {}", builder_.values_option());
    if (!weight.empty() && !std::exchange(has_weights_, true))
      builder_.set_weights("the values of the lines");
    has_arcs_ |= kind == "a";
    builder_.list_as(kind == "a" ? Listing::arcs : Listing::edges);
    builder_.edge(u, v, weight, place);
  }

  std::string_view rest_ = input_.text();
  Count nodes_ = 0;
  bool has_arcs_ = false;
  bool has_weights_ = false;
};

}  // namespace

bool opens_as_dimacs(std::string_view text, bool by_name) {
  if (by_name && is_one_of(text.substr(0, 2), {"c ", "c\t", "c\n", "p ", "p\t"})) return true;
  std::string_view line = take_content(text, kDimacsComments);
  return take_word(line) == "p" &&
         is_one_of(take_word(line), {"sp", "max", "min", "edge", "edges", "col", "tw", "cnf"}) &&
         parse_count(take_word(line)) && parse_count(take_word(line));
}

void read_dimacs(Builder& builder) { DimacsReader(builder).read(); }

}  // namespace netfray::io
