#include <algorithm>
#include <deque>

#include "io/data_rows.hpp"
#include "io/network_table.hpp"
#include "io/words.hpp"
#include "netfray/table.hpp"

namespace netfray::io {
namespace {

// Names are looked up for this many rows at once.
constexpr std::size_t kBatchRows = 64;

class EdgeListReader : Reader {
 public:
  EdgeListReader(Builder& builder, const NetworkTable& table, std::optional<std::size_t> melted)
      : Reader(builder), table_(table), melted_(melted) {}

  void read() {
    if (bipartite_) {
      builder_.fact("bipartite", true);
      builder_.note("the two columns hold different nodes");
    }
    if (columns_.weight) {
      for (const SampleRow& row : table_.sample) decimals_.learn(row[*columns_.weight]);
    }

    while (rows_.next()) read_row();
    flush();

    if (!table_.header && !options_.contains("header") && !table_.preamble.own &&
        !table_.preamble.konect && builder_.records() > 0 && data_rows_ > 1) {
      check_first_row();
    }
    name_cells_.finish();
    check_counts(builder_, table_, columns_.ends,
                 std::max({largest_, first_edge_.u, first_edge_.v}));
    report();
  }

 private:
  // By Gephi's column "Type", or else by the preamble.
  Listing listing_of(const Cells& cells) const {
    if (type_column_ >= cells.size()) return table_.preamble.listing;
    const std::string type = lowercase(cells[type_column_]);
    if (type == "directed") return Listing::arcs;
    return is_one_of(type, {"undirected", "mutual"}) ? Listing::edges : table_.preamble.listing;
  }

  std::size_t find_type_column() const {
    for (std::size_t column = 0; table_.header && column < table_.width; ++column) {
      if (lowercase(table_.heading(column)) == "type" &&
          std::ranges::count(columns_.ends, column) == 0)
        return column;
    }
    return kMaxColumns;
  }

  // The name that a cell stands for; valid until flush().
  std::string_view name_of(std::string_view cell, int end) {
    if (table_.preamble.own)
      return has(cell, "%") ? copies_.emplace_back(percent_decoded(cell)) : cell;
    if (cell[0] == '\'') cell = unguarded(cell);
    if (bipartite_) return copies_.emplace_back(end == 0 ? kRowPrefix : kColumnPrefix).append(cell);
    return rows_.has_copies() ? copies_.emplace_back(cell) : cell;
  }

  // Of a row that is not as wide as the table, or lacks the ends' columns.
  void check_width() const {
    const Cells& cells = rows_.cells();
    const auto [u, v] = columns_.ends;
    const bool has_ends = cells.size() > std::max(u, v);
    const bool is_short = cells.size() < table_.width || !has_ends;
    const bool last = rows_.place() + rows_.line().size() == input_.text().size();
    // In "a b<tab>4" among rows of three cells, the weight would pass for an end.
    const bool joined = is_short && has_ends && has(cells[u], " ") && loose_number(cells[v]) &&
                        !options_.contains("separator");
    if (has_ends && (any_width_ || table_.fits(cells))) return;
    if (has_ends && is_short && short_rows_ && !last && !joined) return;
    // Only some edges may have a weight. More nodes are an adjacency list, or a name split up.
    if (cells.size() == 3 && table_.width < 3 && parse_number(cells[2]) && !parse_count(cells[2]))
      return;

    const std::string line = in_quotes(rows_.line());
    const Place place = rows_.place();
    if (table_.width < 2)
      input_.fail(place, "{} is one cell, not two ends; see --separator, or drop brackets", line);
    std::string doubt = fmt::format("{} has {}, where others have {}", line,
                                    counted(cells.size(), "cell"), table_.width);
    if (joined) throw Question{place, doubt, {{"spaces as tabs", {{"separator", "space"}}}}};
    if (is_short && last) input_.fail(place, "{}; the file may be cut short", doubt);
    doubt += is_short ? "; if it is no edge, make it a # comment"
                      : "; quote a name that holds a separator, and begin a title with #";
    std::vector<Choice> choices;
    if (!table_.told && !(table_.header && named_ends(*table_.header)))
      choices.push_back({"an adjacency list", {{"format", "adjacency_list"}}});
    if (has_ends) choices.push_back({"those cells alone", choice_of(columns_.ends).options});
    throw Question{place, doubt, choices};
  }

  bool is_gap(std::size_t column) const {
    const std::string_view cell = column < rows_.cells().size() ? rows_.cells()[column] : "";
    const std::optional<double> value = matrix_value(cell);
    if (!value)
      input_.fail(rows_.place(), "the value {} must be a number; 0 stands for no edge",
                  in_quotes(cell));
    return value == 0;
  }

  void read_row() {
    const Cells& cells = rows_.cells();
    const Place place = rows_.place();
    const auto [u, v] = columns_.ends;
    ++data_rows_;
    if (cells.size() != table_.width || cells.size() <= std::max(u, v)) check_width();
    const std::string_view weight =
        columns_.weight && *columns_.weight < cells.size() ? cells[*columns_.weight] : "";
    const bool has_from = !name_cells_.is_absent(cells[u], rows_);
    const bool has_to = !name_cells_.is_absent(cells[v], rows_);
    if (has_from != has_to && cells[has_from ? v : u].empty() && loose_number(weight)) {
      input_.fail(place, "{} lacks an end; if it is no edge, make it a # comment",
                  in_quotes(rows_.line()));
    }
    if (!has_from || !has_to || (melted_ && is_gap(*melted_))) {
      if (has_from) builder_.node(name_of(cells[u], 0), place);
      if (has_to) builder_.node(name_of(cells[v], 1), place);
      ++no_edges_[(has_from ? 1 : 0) + (has_to ? 1 : 0)];
      return;
    }
    names_.push_back(name_of(cells[u], 0));
    names_.push_back(name_of(cells[v], 1));
    const bool has_weight = builder_.needs_values() && (cells[u] != cells[v] || bipartite_);
    batch_.push_back({has_weight ? weight_of(weight, place) : 1, place, listing_of(cells)});
    if (batch_.size() == kBatchRows) flush();
  }

  double weight_of(std::string_view cell, Place place) {
    if (!columns_.weight_key.empty()) cell = dictionary_value(cell, columns_.weight_key);
    const std::optional<double> value = decimals_.read(cell, place);
    if (!value) builder_.refuse_weight(cell, place);
    return *value;
  }

  void flush() {
    builder_.names().prefetch(names_);
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      const auto [weight, place, listing] = batch_[i];
      const Handle u = builder_.node(names_[2 * i], place);
      const Handle v = builder_.node(names_[2 * i + 1], place);
      if (builder_.records() == 0) {
        first_edge_ = {u, v};
        first_edge_place_ = place;
      } else {
        first_recurs_ |=
            u == first_edge_.u || u == first_edge_.v || v == first_edge_.u || v == first_edge_.v;
        largest_ = std::max({largest_, u, v});
      }
      builder_.list_as(listing);
      builder_.edge(u, v, weight, place);
    }
    batch_.clear();
    names_.clear();
    copies_.clear();
  }

  // Only the whole table shows that a first row like the others may be none of its edges.
  void check_first_row() {
    const SampleRow& row = table_.sample[0];
    const std::string_view from = row[columns_.ends[0]];
    const std::string_view to = row[columns_.ends[1]];
    const Count others = data_rows_ - 1;
    const Count nodes = parse_count(from).value_or(0);
    if (columns_.guessed && parse_count(to) == others && others > 2 && !table_.preamble.edges &&
        largest_ <= nodes && largest_ + 1 >= nodes) {
      table_.ask_header("the first row may be an edge, or the numbers of nodes and edges");
    }
    const std::string note =
        fmt::format("the first row, {}, read as an edge; see --header", in_quotes(row.line));
    if (table_.dialect.separator == ',' && from == "0" && is_serial(row.cells)) builder_.note(note);
    if (first_recurs_ || first_edge_place_ != row.place ||
        (name_cells_.numbered() && (loose_number(from) || loose_number(to))))
      return;
    // A letter or two are no sign of a header where other names are as short.
    const bool words = std::ranges::none_of(from, is_digit) && std::ranges::none_of(to, is_digit) &&
                       (from.size() + to.size() > 4 ||
                        from.size() < table_.sample.back()[columns_.ends[0]].size());
    // Where many edges stand alone, one more is no surprise.
    if (words && others >= 3 && builder_.names().size() - 2 <= others + 1) {
      table_.ask_header("the first row may be a header, since no other row has its names");
    }
    builder_.note(note);
  }

  void report() {
    if (table_.preamble.dynamic)
      builder_.note("removals ignored: every edge that ever was is read");
    const auto [neither, one, both] = no_edges_;
    if (neither > 0) builder_.note(counted(neither, "row") + " with neither end skipped");
    if (one > 0) builder_.note(counted(one, "row") + " with one end read as a node");
    if (both > 0)
      builder_.note("a melted matrix: " + counted(both, "row") +
                    " of 0 or no value read as no edge");
  }

  const NetworkTable& table_;
  std::optional<std::size_t> melted_;
  EdgeColumns columns_ = table_.sample.empty() ? EdgeColumns{} : find_columns(builder_, table_);
  DataRows rows_{builder_, table_, std::max(columns_.ends[0], columns_.ends[1])};
  NameCells name_cells_{builder_, table_, columns_.ends};
  std::size_t type_column_ = find_type_column();
  Decimals decimals_{input_, options_, table_.dialect.separator};
  bool bipartite_ = table_.preamble.bipartite || options_.flag("bipartite");
  bool any_width_ = options_.contains("columns") || table_.preamble.konect;
  // A row may end after its two names.
  bool short_rows_ =
      table_.header || table_.dialect.separator != ' ' || contents(table_.sample, 2).fractions;

  struct Pending {
    double weight;
    Place place;
    Listing listing;
  };
  std::vector<Pending> batch_;
  Cells names_;  // two for each row of the batch
  std::deque<std::string> copies_;

  Edge first_edge_{};
  Place first_edge_place_ = 0;
  bool first_recurs_ = false;
  Handle largest_ = 0;  // after the first edge; a small number is its own handle
  Count data_rows_ = 0;
  std::array<Count, 3> no_edges_{};  // rows that are none, by the ends that they have
};

}  // namespace

void read_edge_list(Builder& builder, const NetworkTable& table,
                    std::optional<std::size_t> melted) {
  EdgeListReader(builder, table, melted).read();
}

TableReading as_edge_list(const NetworkTable& table, bool has_rivals) {
  TableReading reading{"an edge list", "",
                       [&table](Builder& builder) { read_edge_list(builder, table); }};
  const std::size_t used = table.options.contains("weights") ? 3 : 2;
  const std::size_t last = table.width - 1;
  for (const SampleRow& row : has_rivals ? Sample(table.sample) : Sample()) {
    if (row.filled() > used) reading.doubt = "some cells go unread";
    if (row.filled() == 1) reading.doubt = "some rows have one end";
    if (row.cells.size() > 2 && matrix_value(row[last]) == 0 && used == 3)
      reading.doubt = "some weights are 0";
    if (table.header && table.width == table.first + 3 && table.indexed && !table.names_ends())
      reading.doubt = "its first column goes unread";
  }
  return reading;
}

}  // namespace netfray::io
