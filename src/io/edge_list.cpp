#include <algorithm>
#include <deque>

#include "io/formats.hpp"
#include "io/network_table.hpp"
#include "io/words.hpp"
#include "netfray/table.hpp"

namespace netfray::io {
namespace {

using Cells = std::vector<std::string_view>;

// Names are looked up for this many rows at once.
constexpr std::size_t kBatchRows = 64;

bool is_quoted(std::string_view cell, const RowReader& rows) {
  return has(rows.line(), fmt::format("\"{}\"", cell));
}

class EdgeListReader : Reader {
 public:
  EdgeListReader(Builder& builder, const NetworkTable& table) : Reader(builder), table_(table) {}

  void read() {
    if (bipartite_) {
      builder_.fact("bipartite", true);
      builder_.note("the two columns hold different nodes");
    }
    if (columns_.weight) {
      for (const SampleRow& row : table_.sample) decimals_.learn(row[*columns_.weight]);
    }

    // From the header on, since what looks like a comment below it may be a row.
    const Place data = table_.data_place();
    RowReader rows = table_.rows_from(table_.preamble.own ? 0
                                      : table_.header     ? table_.header->place
                                                          : data);
    rows.on_comment = [&](std::string_view line) { read_comment(line); };
    while (rows.next()) {
      if (rows.place() >= data) read_row(rows);
    }
    flush();

    if (!table_.header && !options_.contains("header") && !table_.preamble.own &&
        !table_.preamble.konect && builder_.records() > 1) {
      check_first_row();
    }
    if (!as_spelt_ && builder_.names().respell_reals())
      builder_.note("ids such as 1.0 read as whole numbers; see --keep-ids");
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

  void read_comment(std::string_view line) {
    const Place place = input_.place(line);
    if (table_.preamble.own) {
      if (line.starts_with(kIsolatedNode))
        builder_.node(percent_decoded(line.substr(kIsolatedNode.size())), place);
      return;
    }
    if (numbered_ || options_.contains("comments") || line.size() < 2 || is_space(line[1]) ||
        line[1] == line[0] || has(line, "\"")) {
      return;
    }
    RowReader row(input_, place, {table_.dialect.separator, Comments::none});
    if (row.next() && row.cells().size() == table_.width) {
      input_.fail(place, "{} may be a comment or an edge; give --comments yes or --comments no",
                  in_quotes(line));
    }
  }

  // All rows with a missing end would meet in one false hub. But among words NA may be Namibia,
  // and in quotes it is text, as R writes it.
  void check_name(std::string_view cell, const RowReader& rows) {
    if (((numbered_ && is_missing(cell)) || is_sheet_error(cell)) && !options_.flag("keep_ids") &&
        !is_quoted(cell, rows)) {
      input_.fail(rows.place(),
                  "the end {} is a missing value; remove the row, or give --keep-ids if it is a "
                  "node's name",
                  in_quotes(cell));
    }
    if (!odd_name_ &&
        (numbered_ ? !parse_number(cell)
                   : is_one_of(cell, {"NA", "NaN", "nan", "NULL", "null", "None", "\\N"})))
      odd_name_ = fmt::format("{} on {}", in_quotes(cell), input_.locate(rows.place()));
  }

  // The name that a cell stands for; valid until flush().
  std::string_view name_of(std::string_view cell, int end, const RowReader& rows) {
    if (table_.preamble.own)
      return has(cell, "%") ? copies_.emplace_back(percent_decoded(cell)) : cell;
    if (!is_digit(cell[0])) check_name(cell, rows);
    // Quotes around 1.0 make it text, unless all cells have them.
    if (rows.has_copies() && table_.header && !has(table_.header->line, "\""))
      as_spelt_ |= parse_whole_real(cell) && is_quoted(cell, rows);
    if (cell[0] == '\'') cell = unguarded(cell);
    if (bipartite_) return copies_.emplace_back(end == 0 ? kRowPrefix : kColumnPrefix).append(cell);
    return rows.has_copies() ? copies_.emplace_back(cell) : cell;
  }

  void check_width(const RowReader& rows) const {
    const Cells& cells = rows.cells();
    const std::size_t needed = std::max(columns_.ends[0], columns_.ends[1]) + 1;
    const bool last = rows.place() + rows.line().size() == input_.text().size();
    if (cells.size() < needed || (cells.size() < table_.width && last && !any_width_)) {
      input_.fail(rows.place(), "{} has {}, where {} are needed; {}", in_quotes(rows.line()),
                  counted(cells.size(), "cell"), cells.size() < needed ? needed : table_.width,
                  last
                      ? "the file may be cut short"
                      : "if it is no edge, make it a # comment; else see --separator and --format");
    }
    if (any_width_ || table_.fits(cells) || (cells.size() < table_.width && short_rows_)) return;
    // Only some edges may have a weight. More nodes are an adjacency list, or a name split up.
    if (cells.size() == 3 && table_.width < 3 && parse_number(cells[2]) && !parse_count(cells[2]))
      return;
    input_.fail(rows.place(),
                "{} has {} cells, but most rows have {}. Quote a name that holds a separator; give "
                "--columns {},{} to read only those, --skip-lines for a title, or --format if this "
                "is no edge list",
                in_quotes(rows.line()), cells.size(), table_.width, columns_.ends[0] + 1,
                columns_.ends[1] + 1);
  }

  void read_row(const RowReader& rows) {
    const Cells& cells = rows.cells();
    const Place place = rows.place();
    if (table_.header && rows.line() == table_.header->line) {
      ++headers_;
      return;
    }
    if (cells.size() != table_.width ||
        cells.size() <= std::max(columns_.ends[0], columns_.ends[1]))
      check_width(rows);
    const std::string_view from = cells[columns_.ends[0]];
    const std::string_view to = cells[columns_.ends[1]];
    const std::string_view weight =
        columns_.weight && *columns_.weight < cells.size() ? cells[*columns_.weight] : "";
    if (from.empty() || to.empty()) {
      if (from.empty() == to.empty() || loose_number(weight))
        input_.fail(place, "{} lacks an end; if it is no edge, make it a # comment",
                    in_quotes(rows.line()));
      builder_.node(from.empty() ? name_of(to, 1, rows) : name_of(from, 0, rows), place);
      ++single_ends_;
      return;
    }
    names_.push_back(name_of(from, 0, rows));
    names_.push_back(name_of(to, 1, rows));
    const bool has_weight = builder_.needs_values() && (from != to || bipartite_);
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
    const Count others = builder_.records() - 1;
    const Count nodes = parse_count(from).value_or(0);
    if (columns_.guessed && parse_count(to) == others && others > 2 && !table_.preamble.edges &&
        largest_ <= nodes && largest_ + 1 >= nodes) {
      table_.refuse("the first row may be an edge, or the numbers of nodes and edges",
                    std::string(kHeaderRemedy) + ", or --format metis");
    }
    const std::string note =
        fmt::format("the first row, {}, read as an edge; see --header", in_quotes(row.line));
    if (table_.dialect.separator == ',' && from == "0" && is_serial(row.cells)) builder_.note(note);
    if (first_recurs_ || (numbered_ && (loose_number(from) || loose_number(to)))) return;
    // A letter or two are no sign of a header where other names are as short.
    const bool words = std::ranges::none_of(from, is_digit) && std::ranges::none_of(to, is_digit) &&
                       (from.size() + to.size() > 4 ||
                        from.size() < table_.sample.back()[columns_.ends[0]].size());
    // Where many edges stand alone, one more is no surprise.
    if (words && others >= 3 && builder_.names().size() - 2 <= others + 1) {
      table_.refuse("the first row may be a header, since no other row has its names",
                    kHeaderRemedy);
    }
    builder_.note(note);
  }

  void report() {
    if (table_.preamble.dynamic)
      builder_.note("removals ignored: every edge that ever was is read");
    if (headers_ > 0) builder_.note(counted(headers_, "repeated header") + " skipped");
    if (single_ends_ > 0)
      builder_.note(counted(single_ends_, "row") + " with one end read as a node");
    if (odd_name_) builder_.note(*odd_name_ + " read as a node's name");
  }

  const NetworkTable& table_;
  EdgeColumns columns_ = table_.sample.empty() ? EdgeColumns{} : find_columns(builder_, table_);
  std::size_t type_column_ = find_type_column();
  Decimals decimals_{input_, options_, table_.dialect.separator};
  bool bipartite_ = table_.preamble.bipartite || options_.flag("bipartite");
  bool numbered_ = contents(table_.sample, columns_.ends[0]).mostly_numeric();
  bool as_spelt_ = table_.preamble.own || options_.flag("keep_ids");  // 1.0 is not the node 1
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
  bool first_recurs_ = false;
  Handle largest_ = 0;  // after the first edge; a small number is its own handle
  Count headers_ = 0;
  Count single_ends_ = 0;
  std::optional<std::string> odd_name_;
};

}  // namespace

void read_edge_list(Builder& builder, const NetworkTable& table) {
  EdgeListReader(builder, table).read();
}

}  // namespace netfray::io
