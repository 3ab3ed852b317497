// Trips: rows of origin, destination and amount, a labelled matrix, or TNTP's lists by origin.

#include <algorithm>

#include "graph/attributes.hpp"
#include "io/formats.hpp"
#include "io/pair_rows.hpp"

namespace netfray::io {
namespace {

class DemandReader {
 public:
  DemandReader(const Input& input, Network& network) : input_(input), network_(network) {}

  void read() {
    std::string_view text = input_.text();
    const std::string start = lowercase(take_content(text, "~").substr(0, 16));
    if (start.starts_with("<number of zones") || start.starts_with("<total od flow")) {
      read_tntp();
    } else {
      read_table();
    }
    if (trips_.empty()) input_.fail("there are no trips between different nodes");
    const Count listed = trips_.size();
    Demand& demand = network_.graph.demand.emplace(merged(), zones());
    std::string note = fmt::format("{:.10g} trips between {}", demand.total(),
                                   counted(demand.trips.size(), "pair"));
    if (own_ > 0) note += fmt::format(", {:.10g} from a node to itself left out", own_);
    if (listed > demand.trips.size())
      note += fmt::format(", {} added up", counted(listed - demand.trips.size(), "repeat"));
    if (!demand.zones.empty())
      note += fmt::format(", none through the {}", counted(demand.zones.size(), "zone"));
    network_.notes.push_back(note);
  }

 private:
  void add(Edge ends, double amount) {
    if (ends.u == ends.v) {
      own_ += amount;
    } else if (amount > 0) {
      trips_.push_back({ends.u, ends.v, amount});
    }
  }

  // Whole tables name nodes that have no trips, and perhaps no links.
  void add(NodeLookup& nodes, std::string_view from, std::string_view to, double amount,
           Place place) {
    if (amount == 0) return;
    const std::optional<Node> u = nodes.expect(from, place);
    const std::optional<Node> v = nodes.expect(to, place);
    if (u && v) add({*u, *v}, amount);
  }

  void read_tntp() {
    NodeLookup nodes(input_, network_);
    std::string_view origin;
    std::string_view text = input_.text();
    for (auto line = take_content(text, "~<"); !line.empty(); line = take_content(text, "~<")) {
      const Place place = input_.place(line);
      if (std::string_view rest = line; lowercase(take_word(rest)) == "origin") {
        origin = take_word(rest);
        line = trimmed(rest);
      }
      for (; !line.empty(); line = trimmed(line)) {
        const std::string_view entry = line.substr(0, line.find(';'));
        line.remove_prefix(std::min(entry.size() + 1, line.size()));
        const std::size_t colon = entry.find(':');
        if (origin.empty() || colon == std::string_view::npos)
          input_.fail(place, "{} should be destination : amount, below an Origin",
                      in_quotes(entry));
        const std::string_view cell = trimmed(entry.substr(colon + 1));
        const std::optional<double> amount = parse_number(cell);
        if (!amount || *amount < 0 || *amount > 1e100)
          input_.fail(place, "the amount is {}, but must be from 0 to 1e100", or_missing(cell));
        add(nodes, origin, trimmed(entry.substr(0, colon)), *amount, place);
      }
    }
    nodes.check();
  }

  void read_table() {
    PairTable table(input_, network_);
    if (const List labels = column_labels(table); !labels.empty())
      return read_matrix(table, labels);
    table.read_rows({"trips", "amount", "demand", "flow", "volume", "count", "weight", "value"},
                    [&](Edge ends, std::string_view cell, Place place) {
                      add(ends, table.number(cell, place, "amount", 0));
                    });
  }

  // Empty unless it is a matrix.
  static List column_labels(const PairTable& table) {
    const SampleRow& first = table.sample.front();
    const Sample below = Sample(table.sample).subspan(1);
    if (below.empty()) return {};
    const bool has_corner = first.cells.size() + 1 != usual_width(below);
    if (has_corner && table.nodes.find(first[0])) return {};
    const List labels(first.cells.begin() + (has_corner ? 1 : 0), first.cells.end());
    const std::size_t known = std::ranges::count_if(
        labels, [&](auto& label) { return table.nodes.find(label).has_value(); });
    // With two labels, the row may also be a trip with a fault in it.
    const auto is_label = [&](const SampleRow& row) {
      return std::ranges::count(labels, row[0]) > 0;
    };
    const bool certain = labels.size() > 2 || first[0].empty() ||
                         (below.size() == 2 && std::ranges::all_of(below, is_label));
    return 2 * known > labels.size() && certain ? labels : List();
  }

  void read_matrix(PairTable& table, const List& labels) {
    RowReader rows(input_, table.sample[1].place, table.dialect);
    std::unordered_set<std::string> origins;
    while (rows.next()) {
      const Cells& cells = rows.cells();
      if (cells.size() != labels.size() + 1) {
        input_.fail(rows.place(), "this row has {}, but the matrix has {}",
                    counted(cells.size() - 1, "amount"), counted(labels.size(), "destination"));
      }
      if (!origins.emplace(cells[0]).second)
        input_.fail(rows.place(), "the matrix has a second row {}", in_quotes(cells[0]));
      for (std::size_t j = 0; j < labels.size(); ++j) {
        const std::string_view cell = cells[j + 1];
        if (cell.empty() || (labels[j] == cells[0] && is_missing(cell))) continue;
        add(table.nodes, cells[0], labels[j], table.number(cell, rows.place(), "amount", 0),
            rows.place());
      }
    }
    table.nodes.check();
  }

  // In ascending order, a sum does not depend on the order of the rows.
  std::vector<Trip> merged() {
    std::ranges::sort(trips_);
    std::vector<Trip> pairs;
    for (const Trip& trip : trips_) {
      if (pairs.empty() || pairs.back().origin != trip.origin ||
          pairs.back().destination != trip.destination)
        pairs.push_back({trip.origin, trip.destination, 0});
      pairs.back().amount += trip.amount;
    }
    return pairs;
  }

  std::vector<Node> zones() const {
    std::vector<Node> closed;
    const Attribute* thru = attribute_called(network_, kThruNode);
    for (const auto& [v, text] : thru != nullptr ? *thru : Attribute()) {
      if (parse_number(text) == 0 || is_one_of(lowercase(text), {"false", "no"}))
        closed.push_back(v);
    }
    return closed;
  }

  const Input& input_;
  Network& network_;
  std::vector<Trip> trips_;
  double own_ = 0;
};

}  // namespace

void read_demand(const Input& input, Network& network) { DemandReader(input, network).read(); }

}  // namespace netfray::io
