// A user's removal order: a node's name, or a link's two names, on each line.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "io/formats.hpp"
#include "io/table.hpp"
#include "io/words.hpp"
#include "netfray/error.hpp"
#include "netfray/io.hpp"
#include "netfray/table.hpp"

namespace netfray {
namespace io {
namespace {

constexpr std::size_t kUnknownShown = 20;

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
    if (!unknown_.empty()) refuse_unknown();
    if (order.empty()) input_.fail("the order is empty; give one {} a line", what());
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

  std::optional<Node> node(const RowReader& rows, std::size_t column) {
    const Cells& cells = rows.cells();
    const auto filled = std::ranges::count_if(cells, [](auto cell) { return !cell.empty(); });
    if (column >= cells.size() || std::cmp_greater(filled, width_)) {
      if (!unknown_.empty()) refuse_unknown();
      input_.fail(rows.place(), "{} should be one {}; a table of more columns needs the header {}",
                  in_quotes(rows.line()), what(), links_ ? "source,target" : "node");
    }
    const std::optional<Node> found = find(cells[column]);
    if (!found) note_unknown("node " + in_quotes(cells[column]), rows.place());
    return found;
  }

  std::optional<Count> link(const RowReader& rows, Node u, Node v) {
    if (const std::optional<Count> found = find_edge(network_.graph, {u, v})) return found;
    const bool arc = network_.graph.directed;
    note_unknown(
        fmt::format("{} {} {} {}", arc ? "arc from" : "link between", in_quotes(network_.name(u)),
                    arc ? "to" : "and", in_quotes(network_.name(v))),
        rows.place());
    return std::nullopt;
  }

  void note_unknown(const std::string& entry, Place place) {
    if (unknown_.insert(entry).second && shown_.size() < kUnknownShown)
      shown_.emplace_back(entry, place);
  }

  [[noreturn]] void refuse_unknown() const {
    std::string list = shown_[0].first;
    for (const auto& [entry, place] : std::span(shown_).subspan(1))
      list += fmt::format(", no {} ({})", entry, input_.locate(place));
    if (unknown_.size() > 1)
      list += fmt::format("{}: {} unknown in all",
                          unknown_.size() > shown_.size() ? " and so on" : "", unknown_.size());
    input_.fail(shown_[0].second, "the network has no {}; its names are like {}", list,
                in_quotes(network_.name(0)));
  }

  const Input& input_;
  const Network& network_;
  bool links_;
  std::unordered_map<std::string_view, Node> nodes_;
  Ends columns_{0, 1};
  std::size_t width_ = links_ ? 2 : 1;
  std::unordered_set<std::string> unknown_;
  std::vector<std::pair<std::string, Place>> shown_;  // the first of those
};

// An order has its network's encoding, unless it is UTF-8, as all that netfray writes is.
Input open_order(const std::filesystem::path& file, const Network& network) {
  if (!network.facts.contains("encoding")) return Input::open(file);
  try {
    if (std::filesystem::is_regular_file(file)) return Input::open(file, "UTF-8");
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): then it is not
  }
  return Input::open(file, network.facts.text("encoding"));
}

}  // namespace

std::vector<Count> read_order(const Input& input, const Network& network, bool links) {
  return OrderReader(input, network, links).read();
}

}  // namespace io

std::vector<Count> read_order(const std::filesystem::path& file, const Network& network,
                              bool links) {
  check_network(network);
  return io::read_order(io::open_order(file, network), network, links);
}

}  // namespace netfray
