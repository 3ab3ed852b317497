// METIS: "nodes edges [format [weights per node]]", then one line of neighbours for each node.

#include <algorithm>
#include <vector>

#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

constexpr std::string_view kHint = "if this is not a METIS file, give --format";

struct Header {
  Place place;
  Node nodes;
  Count edges;
  Count node_values;  // the sizes and weights in front of a node's neighbours
  bool edge_weights;
};

Header read_header(const Input& input, std::string_view line) {
  if (line.empty()) input.fail("there are no nodes");
  const Place place = input.place(line);
  if (line.find_first_not_of("0123456789 \t") != std::string_view::npos)
    input.fail(place, "{} should be the numbers of nodes and edges; {}", in_quotes(line), kHint);
  const Node nodes = input.node_count(take_word(line));
  const Count edges = input.count(take_word(line), "the number of edges", 0, kMaxEdges);
  const std::string_view code = take_word(line);
  if (code.size() > 3 || code.find_first_not_of("01") != std::string_view::npos)
    input.fail(place, "the format code {} should be three binary digits; {}", code, kHint);
  const Count digits = parse_count(code).value_or(0);
  const std::string_view word = take_word(line);
  const Count weights = word.empty() ? 1 : input.count(word, "the weights per node", 0, 1000);
  return {place, nodes, edges, digits / 100 + digits / 10 % 10 * std::max<Count>(weights, 1),
          digits % 10 == 1};
}

// A blank line is a node with no neighbours.
std::vector<std::string_view> node_lines(const Input& input, std::string_view rest,
                                         const Header& header) {
  std::vector<std::string_view> lines;
  while (!rest.empty()) {
    const std::string_view line = trimmed(take_line(rest));
    if (line.starts_with('%')) continue;
    if (lines.size() < header.nodes) {
      lines.push_back(line);
    } else if (!line.empty()) {
      input.fail(input.place(line), "a line too many for the header's {}; {}",
                 counted(header.nodes, "node"), kHint);
    }
  }
  if (lines.size() + 1 == header.nodes && input.text().ends_with('\n')) lines.push_back(rest);
  if (lines.size() < header.nodes) {
    input.fail(header.place, "the header says {} nodes, but the file ends after {}; {}",
               header.nodes, lines.size(), kHint);
  }
  return lines;
}

Count scrambled(Count node) {
  node *= 0x9E3779B97F4A7C15;
  return (node ^ node >> 32) * node;
}

}  // namespace

bool fits_metis(std::string_view text) {
  std::string_view header = take_content(text, "%");
  const std::optional<Count> nodes = parse_count(take_word(header));
  const std::optional<Count> edges = parse_count(take_word(header));
  const std::string_view code = take_word(header);
  if (!nodes || !edges || *edges > text.size() || parse_count(code).value_or(0) > 1) return false;
  const Count words_due = *edges * (code.ends_with('1') ? 4 : 2);
  Count lines = 0;
  Count words = 0;
  bool all_pairs = true;
  while (!text.empty() && words <= words_due) {
    std::string_view line = take_line(text);
    if (line.starts_with('%')) continue;
    const Count before = words;
    while (!take_word(line).empty()) ++words;
    if (words > before && lines >= *nodes) return false;
    all_pairs &= words - before == 2 || lines >= *nodes;
    ++lines;
  }
  return words == words_due && words > 0 && lines + 1 >= *nodes && !all_pairs;
}

void read_metis(Builder& builder) {
  const Input& input = builder.input();
  std::string_view rest = input.text();
  const Header header = read_header(input, take_content(rest, "%"));
  const std::vector<std::string_view> lines = node_lines(input, rest, header);
  builder.list_as(Listing::matrix);
  if (header.edge_weights) builder.set_weights("the edge weights");

  // The two listings of an edge cancel at its smaller end.
  std::vector<Count> balance(lines.size() + 1);
  Count loops = 0;
  for (Count u = 1; u <= lines.size(); ++u) {
    std::string_view line = lines[u - 1];
    const Place place = input.place(line);
    const Handle handle = builder.node(u);
    for (Count i = 0; i < header.node_values; ++i) {
      if (!parse_number(take_word(line))) input.fail(place, "the node's size or weight is missing");
    }
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      const Count v = input.count(word, "a neighbour", 1, header.nodes);
      const std::string_view weight = header.edge_weights ? take_word(line) : "1";
      if (weight.empty()) input.fail(place, "the neighbour {} has no weight after it", v);
      builder.edge(handle, builder.node(v), weight, place);
      if (u < v) balance[u] += scrambled(v);
      if (u > v) balance[v] -= scrambled(u);
      if (u == v) ++loops;
    }
  }

  const Count ends = builder.records();
  if (2 * header.edges + loops < ends || 2 * header.edges > ends + loops) {
    input.fail(header.place, "the header says {} edges, or {} neighbours, but {} are listed; {}",
               header.edges, 2 * header.edges, ends, kHint);
  }
  for (Count u = 1; u <= lines.size(); ++u) {
    if (balance[u] == 0) continue;
    input.fail(input.place(lines[u - 1]),
               "node {} does not list the nodes that list it; METIS has each edge at both ends", u);
  }
}

}  // namespace netfray::io
