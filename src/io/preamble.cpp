#include "io/formats.hpp"
#include "io/network_table.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// SNAP's "# Nodes: 5 Edges: 7".
void read_snap_counts(Preamble& preamble, std::string_view words, Place place) {
  if (!words.starts_with("nodes:")) return;
  words.remove_prefix(6);
  const std::optional<Count> nodes = parse_count(take_word(words));
  words = trimmed(words);
  if (!nodes || !words.starts_with("edges:")) return;
  words.remove_prefix(6);
  preamble.nodes = nodes;
  preamble.edges = parse_count(take_word(words));
  preamble.counts_place = place;
}

bool lists_both_ways(const TextTable& table, Ends ends) {
  const auto [u, v] = ends;
  for (RowReader rows = table.rows_from(table.data_place()); rows.next();) {
    const std::vector<std::string_view>& cells = rows.cells();
    if (cells.size() > std::max(u, v) && cells[u] == table.sample[0][v] &&
        cells[v] == table.sample[0][u])
      return true;
  }
  return false;
}

// Adds nothing past the limit, so that the count then fails to fit.
void add_ids(Builder& builder, std::string_view prefix, Count first, Count count) {
  if (count > kMaxUnlistedNodes + builder.input().text().size()) return;
  for (Count id = first; id < first + count; ++id) builder.node(fmt::format("{}{}", prefix, id), 0);
}

}  // namespace

Preamble read_preamble(const Input& input, Place start) {
  std::string_view text = input.text().substr(start);
  Preamble preamble{.own = text.starts_with(kOwnEdgeList)};
  for (Count number = 1;; ++number) {
    const std::string_view line = take_content(text, "");
    if (!line.starts_with('#') && !line.starts_with('%')) return preamble;
    preamble.last = line.substr(1);
    const std::string lower = lowercase(trimmed(preamble.last));
    std::string_view words = lower;
    read_snap_counts(preamble, words, input.place(line));
    if (words.starts_with("directed graph")) preamble.listing = Listing::arcs;
    if (words.starts_with("undirected graph")) preamble.listing = Listing::edges;
    preamble.networkx |= number == 2 && line.starts_with("# GMT ");
    if (line[0] != '%') continue;

    // KONECT's "% bip unweighted", then "% edges rows columns".
    const std::string_view word = take_word(words);
    if (number == 1 && is_one_of(word, {"sym", "asym", "bip"})) {
      preamble.konect = true;
      if (word != "bip") preamble.listing = word == "asym" ? Listing::arcs : Listing::edges;
      preamble.bipartite = word == "bip";
      preamble.dynamic = take_word(words) == "dynamic";
    } else if (number == 2 && preamble.konect && parse_count(word)) {
      preamble.edges = parse_count(word);
      const std::optional<Count> left = parse_count(take_word(words));
      const std::optional<Count> right = parse_count(take_word(words));
      // Unless it is bipartite, two counts that differ are of its sources and its targets.
      if (!preamble.bipartite && (!right || left == right)) preamble.nodes = left;
      if (preamble.bipartite && left && right) preamble.sides = {*left, *right};
      preamble.counts_place = input.place(line);
    }
  }
}

void check_counts(Builder& builder, const NetworkTable& table, Ends ends, Handle largest) {
  const Preamble& stated = table.preamble;
  const auto refuse = [&](const std::string& says) {
    table.input.fail(
        stated.counts_place,
        "the header says {}; if the file is whole, correct this line or pass it with --skip-lines",
        says);
  };

  // Some headers count an edge once that is listed from both ends.
  const Count rows = builder.records();
  if (stated.edges && rows != *stated.edges &&
      (stated.own || rows / 2 > *stated.edges || (rows + builder.loops()) / 2 < *stated.edges ||
       !lists_both_ways(table, ends))) {
    refuse(fmt::format("{}, but there are {}", counted(*stated.edges, "edge"), rows));
  }

  // The nodes that no row names can be told only if the ids run from 0 or 1 to the count.
  const Count seen = builder.names().size();
  const auto [left, right] = stated.sides.value_or(std::array<Count, 2>{seen, 0});
  const Count nodes =
      stated.bipartite || builder.options().flag("bipartite") ? seen : stated.nodes.value_or(seen);
  if (left + right != seen) {
    add_ids(builder, kRowPrefix, 1, left);
    add_ids(builder, kColumnPrefix, 1, right);
    if (builder.names().size() != left + right)
      refuse(fmt::format("{} and {} nodes, which the rows' ids do not fit", left, right));
  } else if (nodes != seen) {
    if (seen > nodes || stated.own)
      refuse(fmt::format("{}, but there are {}", counted(nodes, "node"), seen));
    add_ids(builder, "", stated.konect || largest == nodes ? 1 : 0, nodes);
    if (builder.names().size() != nodes)
      refuse(fmt::format("{} nodes, but {} of them are in no edge and cannot be named", nodes,
                         nodes - seen));
  }
  if (const Count added = builder.names().size() - seen)
    builder.note(counted(added, "isolated node") + " added to reach the header's count");
}

}  // namespace netfray::io
