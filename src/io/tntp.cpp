// TNTP, of the Transportation Networks for Research: lines of <KEY> value, a line of column names
// after a ~, and then a one-way link on each line, up to a semicolon.

#include <fmt/ranges.h>

#include <algorithm>

#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

class TntpReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    read_metadata();
    builder_.list_as(Listing::arcs);
    std::optional<std::size_t> weight_column;
    for (auto line = take_content(rest_, ""); !line.empty(); line = take_content(rest_, "")) {
      if (line.starts_with('~')) {
        if (!weight_column) read_heading(line.substr(1));
        continue;
      }
      if (!weight_column) weight_column = find_weight_column();
      read_link(line, *weight_column);
    }
    if (builder_.records() != *links_) {
      input_.fail(
          "<NUMBER OF LINKS> is {}, but there are {}; if the file is whole, correct that line",
          *links_, builder_.records());
    }
    if (const Count used = builder_.names().size(); nodes_ > used)
      builder_.note(counted(*nodes_ - used, "node number") + " in no link left out");
  }

 private:
  void read_metadata() {
    for (std::string_view after = rest_;; rest_ = after) {
      const std::string_view line = take_content(after, "~");
      const std::size_t end = line.find('>');
      if (!line.starts_with('<') || end == std::string_view::npos) break;
      const std::string key = lowercase(line.substr(1, end - 1));
      std::string_view value = line.substr(end + 1);
      if (key == "number of nodes") nodes_ = input_.count(take_word(value), "that", 1, kMaxNodes);
      if (key == "first thru node") first_thru_ = parse_count(take_word(value)).value_or(0);
      if (key == "number of links") links_ = input_.count(take_word(value), "that", 0, kMaxEdges);
    }
    if (links_) return;
    input_.fail(
        "there is no <NUMBER OF LINKS>, so this is no TNTP network; of a study's files, give the "
        "one whose name ends in _net.tntp");
  }

  // Older files have names with spaces and units, such as "Free Flow Time (min)", between tabs.
  void read_heading(std::string_view line) {
    const bool by_tabs = has(trimmed(line), "\t");
    List names;
    for (line = line.substr(0, line.find(';')); !trimmed(line).empty();) {
      line = trimmed(line);
      const std::string_view cell = line.substr(0, line.find(by_tabs ? '\t' : ' '));
      names.push_back(column_name(cell));
      line.remove_prefix(cell.size());
    }
    const bool is_heading =
        std::ranges::count(names, "capacity") + std::ranges::count(names, "length") > 0;
    if (is_heading && (by_tabs || names.size() <= columns_.size())) columns_ = std::move(names);
  }

  static std::string column_name(std::string_view cell) {
    std::string name = lowercase(trimmed(cell.substr(0, cell.find('('))));
    std::ranges::replace(name, ' ', '_');
    return name;
  }

  std::size_t find_weight_column() {
    const bool given = options_.contains("weight_column");
    const std::string wanted = given ? column_name(options_.text("weight_column")) : "length";
    const std::size_t named = std::ranges::find(columns_, wanted) - columns_.begin();
    const std::size_t column = parse_count(wanted).value_or(named + 1) - 1;
    const bool found = column >= 2 && column < columns_.size();
    if (found && (given || !options_.is("weights", "strength"))) {
      builder_.set_weights(fmt::format("column {} {}", column + 1, in_quotes(columns_[column])));
    } else if (builder_.needs_values()) {
      input_.fail(
          "choose the weights with --weight-column, among: {}",
          fmt::join(columns_.begin() + std::min<Count>(columns_.size(), 2), columns_.end(), ", "));
    }
    return column;
  }

  void read_link(std::string_view line, std::size_t weight_column) {
    const Place place = input_.place(line);
    line = line.substr(0, line.find(';'));
    const auto end = [&] {
      const Count number = input_.count(take_word(line), "a node", 0, kMaxEdges);
      const Handle node = builder_.node(number);
      if (number < first_thru_) builder_.attribute(node, kThruNode, "0");
      return node;
    };
    const Handle u = end();
    const Handle v = end();
    std::string_view weight;
    for (std::size_t column = 2; column <= weight_column && builder_.needs_values(); ++column)
      weight = take_word(line);
    builder_.edge(u, v, weight, place);
  }

  std::string_view rest_ = input_.text();
  std::optional<Count> nodes_;
  std::optional<Count> links_;
  Count first_thru_ = 0;
  List columns_{"init_node", "term_node", "capacity", "length", "free_flow_time",
                "b",         "power",     "speed",    "toll",   "link_type"};
};

}  // namespace

void read_tntp(Builder& builder) { TntpReader(builder).read(); }

}  // namespace netfray::io
