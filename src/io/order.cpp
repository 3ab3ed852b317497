// A user's removal order: a node's name, or a link's two names, on each line.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "io/formats.hpp"
#include "io/table.hpp"
#include "io/words.hpp"
#include "netfray/io.hpp"
#include "netfray/table.hpp"

namespace netfray {
namespace io {
namespace {

class OrderReader {
 public:
  OrderReader(const Input& input, const Network& network, bool links)
      : input_(input), network_(network), links_(links) {
    for (const std::string& name : network.names) nodes_.emplace(name, nodes_.size());
  }

  std::vector<Count> read() {
    const TableKind kind{[&](const SampleRow& row) { return is_header(row); },
                         [&](const SampleRow& row) { return is_entry(row); },
                         [&](std::string_view name) { return find(name).has_value(); }, !links_};
    // What looks like a title, or like a header of unknown words, may be a misspelt name.
    const TextTable table = open_table(input_, kind, {{"skip_lines", 0.0}});
    if (!table.header && table.sample.empty())
      input_.fail("the order is empty; give one {} a line", what());
    const std::optional<Ends> named = table.header ? named_columns(*table.header) : std::nullopt;
    if (named) columns_ = *named, width_ = table.header->cells.size();

    std::vector<Count> order;
    std::unordered_map<Count, Place> places;
    for (RowReader rows = table.rows_from(named ? table.data_place() : 0); rows.next();) {
      order.push_back(links_ ? link(rows) : node(rows, columns_[0]));
      if (const auto [earlier, is_new] = places.emplace(order.back(), rows.place()); !is_new) {
        input_.fail(rows.place(), "{} is already on {}; list each once", in_quotes(rows.line()),
                    input_.locate(earlier->second));
      }
    }
    return order;
  }

 private:
  std::string_view what() const { return links_ ? "link's two names" : "node's name"; }

  std::optional<Node> find_exact(std::string_view name) const {
    if (network_.names.empty()) {
      const std::optional<Count> number = parse_count(name);
      if (!number || *number >= network_.graph.nodes || network_.name(*number) != name) return {};
      return *number;
    }
    const auto found = nodes_.find(name);
    return found == nodes_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<Node> find(std::string_view name) const {
    std::optional<Node> node = find_exact(unguarded(name));
    if (!node) node = find_exact(name);
    if (const std::optional<Count> whole = node ? std::nullopt : parse_whole_real(name))
      node = find_exact(std::to_string(*whole));
    return node;
  }

  bool is_entry(const SampleRow& row) const { return find(row[0]) && (!links_ || find(row[1])); }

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

  Node node(const RowReader& rows, std::size_t column) const {
    const std::vector<std::string_view>& cells = rows.cells();
    const auto filled = std::ranges::count_if(cells, [](auto cell) { return !cell.empty(); });
    if (column >= cells.size() || std::cmp_greater(filled, width_)) {
      input_.fail(rows.place(), "{} should be one {}; a table of more columns needs the header {}",
                  in_quotes(rows.line()), what(), links_ ? "source,target" : "node");
    }
    const std::optional<Node> found = find(cells[column]);
    if (!found) {
      input_.fail(rows.place(), "the network has no node {}; its names are like {}",
                  in_quotes(cells[column]), in_quotes(network_.name(0)));
    }
    return *found;
  }

  Count link(const RowReader& rows) const {
    const Node u = node(rows, columns_[0]);
    const Node v = node(rows, columns_[1]);
    if (const std::optional<Count> found = find_edge(network_.graph, {u, v})) return *found;
    const bool arc = network_.graph.directed;
    input_.fail(rows.place(), "the network has no {} {} {} {}", arc ? "arc from" : "link between",
                in_quotes(network_.name(u)), arc ? "to" : "and", in_quotes(network_.name(v)));
  }

  const Input& input_;
  const Network& network_;
  bool links_;
  std::unordered_map<std::string_view, Node> nodes_;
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
  return io::read_order(io::Input::open(file), network, links);
}

}  // namespace netfray
