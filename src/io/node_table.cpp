// A table with a header, and a row for each node: its name, and then what is known of it.

#include <algorithm>
#include <set>

#include "io/formats.hpp"
#include "io/node_lookup.hpp"
#include "io/table.hpp"
#include "netfray/error.hpp"

namespace netfray::io {
namespace {

// The likeliest first.
constexpr std::string_view kNameHeadings[] = {"node", "node_id", "nodes", "vertex",
                                              "id",   "name",    "label"};

std::size_t heading_rank(std::string_view heading) {
  const std::string word = lowercase(heading);
  if (is_one_of(word, {"", "unnamed: 0", "index"})) return std::size(kNameHeadings) + 1;
  return std::ranges::find(kNameHeadings, word) - std::begin(kNameHeadings);
}

class NodeTableReader {
 public:
  NodeTableReader(const Input& input, Network& network) : input_(input), network_(network) {}

  void read() {
    take_rows();
    take_header();
    const std::size_t key = name_column();
    const std::map<Node, const SampleRow*> matched = rows_by_node(key);
    for (std::size_t column = 0; column < header_.size(); ++column) {
      if (column == key || header_[column].empty()) continue;
      Attribute values;
      for (const auto& [v, row] : matched) {
        if (!(*row)[column].empty()) values.emplace(v, unguarded((*row)[column]));
      }
      std::erase_if(network_.attributes, [&](const auto& own) {
        return lowercase(own.first) == lowercase(header_[column]) &&
               std::ranges::count(header_, own.first) == 0;
      });
      network_.attributes[header_[column]] = with_decimal_points(std::move(values));
    }
    std::string note = fmt::format("{} matched in the node table, by its column {}",
                                   counted(matched.size(), "node"), in_quotes(header_[key]));
    if (const Count rest = network_.graph.nodes - matched.size())
      note += fmt::format(", {} with no row", counted(rest, "node"));
    if (strangers_ > 0) note += fmt::format(", {} with no node", counted(strangers_, "row"));
    network_.notes.push_back(note);
  }

 private:
  void take_rows() {
    const IsName is_name = [&](std::string_view cell) { return nodes_.find(cell).has_value(); };
    const auto names_a_node = [&](const SampleRow& row) {
      return row.cells.size() > 1 && std::ranges::any_of(row.cells, is_name);
    };
    dialect_ = find_dialect(input_, {names_a_node, names_a_node, is_name}, {});
    RowReader reader(input_, 0, dialect_);
    reader.on_comment = [&](std::string_view line) {
      if (rows_.empty()) comment_ = trimmed(line.substr(1));
    };
    while (reader.next()) {
      SampleRow row{reader.place(), reader.line(), {reader.cells().begin(), reader.cells().end()}};
      // TNTP ends its rows so.
      if (row.cells.back().ends_with(';') && dialect_.separator != ',') row.cells.back().pop_back();
      if (!rows_.empty() || row.filled() > 1 || row[0].empty()) rows_.push_back(std::move(row));
    }
    if (rows_.empty()) input_.fail("a node table needs a column of names, and one more at least");
  }

  void take_header() {
    const SampleRow first = rows_.front();
    const bool is_data =
        nodes_.find(first[0]) && heading_rank(first[0]) == std::size(kNameHeadings);
    if (!is_data) {
      header_ = first.cells;
      rows_.erase(rows_.begin());
    } else if (!comment_.empty()) {
      header_ = try_row(input_, input_.place(comment_), dialect_.separator).cells;
    }
    if (header_.size() != first.cells.size()) {
      input_.fail(first.place, "a node table needs a header, such as node,region, above {}",
                  in_quotes(first.line));
    }
    // R leaves the column of row names without a heading.
    const auto is_wider = [&](const SampleRow& row) {
      return row.cells.size() == header_.size() + 1 && !row.cells.back().empty();
    };
    if (!rows_.empty() && std::ranges::all_of(rows_, is_wider)) header_.emplace(header_.begin());
    std::set<std::string_view> seen;
    for (const std::string& heading : header_) {
      if (!heading.empty() && !seen.insert(heading).second)
        input_.fail(first.place, "two columns are called {}; rename one", in_quotes(heading));
    }
    for (const SampleRow& row : rows_) {
      if (row.cells.size() > header_.size() &&
          !std::ranges::all_of(std::span(row.cells).subspan(header_.size()), &std::string::empty)) {
        input_.fail(row.place, "{} has more cells than the header; put such text in quotes",
                    in_quotes(row.line));
      }
    }
  }

  // Of the columns that name about the most nodes, the one with the likeliest heading.
  std::size_t name_column() const {
    std::vector<std::set<Node>> named(header_.size());
    for (const SampleRow& row : rows_) {
      for (std::size_t column = 0; column < std::min(named.size(), row.cells.size()); ++column) {
        if (const std::optional<Node> v = nodes_.find(row[column])) named[column].insert(*v);
      }
    }
    const std::size_t most = std::ranges::max_element(named, {}, &std::set<Node>::size)->size();
    const auto rank = [&](std::size_t column) {
      return std::pair(2 * named[column].size() < most, heading_rank(header_[column]));
    };
    std::size_t best = 0;
    for (std::size_t column = 1; column < named.size(); ++column)
      best = rank(column) < rank(best) ? column : best;
    // Numbers in any other column are those of nodes by chance.
    const auto headed = std::ranges::min_element(header_, {}, heading_rank) - header_.begin();
    const bool by_chance = rank(best).second == std::size(kNameHeadings) && best > 0 &&
                           contents(rows_, best).numeric() && !contents(rows_, best).distinct;
    if (most > 0 && !by_chance) return best;
    input_.fail(
        "no row matches a node: the table's names are like {}, and the network's like {}{}",
        in_quotes(rows_.empty() ? "" : rows_[0][headed]), in_quotes(network_.name(0)),
        network_.facts.is("names", "labels") ? "; --keep-ids names nodes by their ids" : "");
  }

  std::map<Node, const SampleRow*> rows_by_node(std::size_t key) {
    std::map<Node, const SampleRow*> matched;
    for (const SampleRow& row : rows_) {
      const std::optional<Node> v = nodes_.find(row[key]);
      strangers_ += v ? 0 : 1;
      const SampleRow& first = v ? *matched.emplace(*v, &row).first->second : row;
      if (first.cells != row.cells) {
        input_.fail(row.place, "the node {} has other values on {}; give each node one row",
                    in_quotes(row[key]), input_.locate(first.place));
      }
    }
    return matched;
  }

  // A column of numbers such as 52,52. Any other stays as it is.
  Attribute with_decimal_points(Attribute values) const {
    Decimals decimals(input_, {}, dialect_.separator);
    bool plain = true;
    for (const auto& [v, text] : values) {
      if (is_missing(text)) continue;
      if (!loose_number(text)) return values;
      plain &= parse_number(text).has_value();
      decimals.learn(text);
    }
    if (plain) return values;
    try {
      Attribute numbers;
      for (const auto& [v, text] : values) {
        if (const std::optional<double> number = decimals.read(text, 0))
          numbers[v] = to_text(*number);
      }
      return numbers;
    } catch (const InputError&) {
      return values;
    }
  }

  const Input& input_;
  Network& network_;
  NodeLookup nodes_{input_, network_};
  Dialect dialect_;
  std::string_view comment_;  ///< the last above the rows
  List header_;
  std::vector<SampleRow> rows_;
  Count strangers_ = 0;
};

}  // namespace

void read_node_table(const Input& input, Network& network) {
  NodeTableReader(input, network).read();
}

}  // namespace netfray::io
