// A user's removal order: a node's name, or a link's two names, on each line.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "io/formats.hpp"
#include "io/node_lookup.hpp"
#include "io/table.hpp"
#include "io/words.hpp"
#include "netfray/io.hpp"

namespace netfray {
namespace io {
namespace {

class OrderReader {
 public:
  OrderReader(const Input& input, const Network& network, bool links)
      : input_(input), network_(network), links_(links) {}

  std::vector<Count> read() {
    const TableKind kind{[&](const SampleRow& row) { return is_header(row); },
                         [&](const SampleRow& row) { return is_entry(row); },
                         [&](std::string_view name) { return nodes_.find(name).has_value(); },
                         !links_};
    // What looks like a title, or like a header of unknown words, may be a misspelt name.
    const TextTable table = open_table(input_, kind, {{"skip_lines", 0.0}});
    const std::optional<Ends> named = table.header ? named_columns(*table.header) : std::nullopt;
    if (named) columns_ = *named, width_ = table.header->cells.size();

    std::vector<Count> order;
    std::unordered_map<Count, Place> places;  // by the ends, as they are listed
    for (RowReader rows = table.rows_from(named ? table.data_place() : 0); rows.next();) {
      const std::optional<Node> u = node(rows, columns_[0]);
      const std::optional<Node> v = links_ ? node(rows, columns_[1]) : u;
      const std::optional<Count> item = !u || !v ? std::nullopt
                                        : links_ ? link(rows, *u, *v)
                                                 : std::optional<Count>(*u);
      if (!item) continue;
      if (const auto [earlier, is_new] = places.emplace(Count{*u} << 32 | *v, rows.place());
          !is_new) {
        input_.fail(rows.place(), "{} is already on {}; list each once", in_quotes(rows.line()),
                    input_.locate(earlier->second));
      }
      // An undirected link goes where it is first listed, from either end.
      if (!links_ || network_.graph.directed || !places.contains(Count{*v} << 32 | *u))
        order.push_back(*item);
    }
    nodes_.check();
    if (order.empty()) input_.fail("the order is empty; give one {} a line", what());
    return order;
  }

 private:
  std::string_view what() const { return links_ ? "link's two names" : "node's name"; }

  bool is_entry(const SampleRow& row) const {
    return nodes_.find(row[0]) && (!links_ || nodes_.find(row[1]));
  }

  bool is_header(const SampleRow& row) const {
    // netfray's own lists have a header, even if a node has the same name.
    const std::string_view line = trimmed(row.line);
    const bool is_csv = lowercase(input_.name()).ends_with(".csv");
    const bool own =
        has(line, ",efficiency_drop") || (is_csv && is_one_of(line, {"node", "source,target"}));
    return named_columns(row) && (own || !is_entry(row));
  }

  std::optional<Ends> named_columns(const SampleRow& row) const {
    if (links_) return named_ends(row);
    for (const std::string_view name : {"node", "nodes", "name", "id", "vertex", "label", "x"}) {
      const std::size_t at = std::ranges::find(row.cells, name, lowercase) - row.cells.begin();
      if (at < row.cells.size()) return Ends{at, at};
    }
    return std::nullopt;
  }

  std::optional<Node> node(const RowReader& rows, std::size_t column) {
    const Cells& cells = rows.cells();
    const auto filled = std::ranges::count_if(cells, [](auto cell) { return !cell.empty(); });
    if (column >= cells.size() || std::cmp_greater(filled, width_)) {
      nodes_.check();
      input_.fail(rows.place(), "{} should be one {}; a table of more columns needs the header {}",
                  in_quotes(rows.line()), what(), links_ ? "source,target" : "node");
    }
    return nodes_.expect(cells[column], rows.place());
  }

  std::optional<Count> link(const RowReader& rows, Node u, Node v) {
    if (const std::optional<Count> found = find_edge(network_.graph, {u, v})) return found;
    const bool arc = network_.graph.directed;
    nodes_.note_unknown(
        fmt::format("{} {} {} {}", arc ? "arc from" : "link between", in_quotes(network_.name(u)),
                    arc ? "to" : "and", in_quotes(network_.name(v))),
        rows.place());
    return std::nullopt;
  }

  const Input& input_;
  const Network& network_;
  bool links_;
  NodeLookup nodes_{input_, network_};
  Ends columns_{0, 1};
  std::size_t width_ = links_ ? 2 : 1;
};

}  // namespace

std::vector<Count> read_order(const Input& input, const Network& network, bool links) {
  return OrderReader(input, network, links).read();
}

}  // namespace io

std::vector<Count> read_order(const std::filesystem::path& file, const Network& network,
                              bool links) {
  check_network(network);
  return io::read_order(io::open_beside(file, network), network, links);
}

}  // namespace netfray
