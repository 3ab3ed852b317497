// A dense matrix or two-mode table, with or without labels. 0, a blank, NA or Inf is no edge.

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "io/data_rows.hpp"
#include "io/network_table.hpp"
#include "io/words.hpp"
#include "netfray/table.hpp"

namespace netfray::io {
namespace {

struct MatrixEntry {
  Node row;
  Node column;
  double value;
};

// Labels that only number the rows or columns: 0, 1, 2 or R's V1, V2, V3.
bool are_positions(List labels) {
  for (std::string& label : labels) {
    label.erase(0, label.find_first_not_of("VXvar[,"));
    label.erase(label.find_last_not_of(",]") + 1);
  }
  return labels.empty() || is_serial(labels);
}

// R turns "left arm" into "left.arm" and "7a" into "X7a" in a header.
bool are_alike(std::string_view row, std::string_view column) {
  if (column.size() == row.size() + 1 && column[0] == 'X') column.remove_prefix(1);
  return std::ranges::equal(row, column, [](char a, char b) { return a == b || b == '.'; });
}

bool is_total(std::string_view label) {
  const std::string word = lowercase(label);
  return word.starts_with("total ") || word.ends_with("total") || word.ends_with("totals") ||
         is_one_of(word, {"sum", "sums", "rowsum", "colsum", "rowsums", "colsums", "all", "summe",
                          "gesamt"});
}

class MatrixReader : Reader {
 public:
  MatrixReader(Builder& builder, const TextTable& table, const MatrixColumns& layout)
      : Reader(builder), table_(table), layout_(layout) {}

  void read() {
    if (columns_ == 0) table_.refuse("a matrix has columns of numbers", "this table has none");
    for (const std::size_t column : layout_.values) {
      for (const SampleRow& row : table_.sample) decimals_.learn(row[column]);
      if (table_.header) column_labels_.emplace_back(unguarded(table_.heading(column)));
    }
    for (DataRows rows(builder_, table_, table_.width - 1); rows.next();) read_row(rows);
    if (const Count remarks = table_.width - table_.first - columns_ - (layout_.labels ? 1 : 0))
      builder_.note(counted(remarks, "column") + " of remarks skipped");
    if (missing_ > 0)
      builder_.note(counted(missing_, "missing or infinite value") + " read as no edge");
    drop_totals();
    check_labels(row_labels_, [&](std::size_t i) { return places_[i]; });
    check_labels(column_labels_, [&](std::size_t) { return table_.header->place; });
    name_nodes();

    bool binary = true;
    std::unordered_map<Handle, Node> rows;  // the columns may come in another order
    for (const Handle node : row_nodes_) rows.emplace(node, rows.size());
    std::vector<Node> row_of_column;
    row_of_column.reserve(columns_);
    for (const Handle node : column_nodes_)
      row_of_column.push_back(rows.emplace(node, rows.size()).first->second);
    builder_.set_full();
    for (const auto [i, j, value] : entries_) {
      builder_.edge(row_nodes_[i], column_nodes_[j], value, places_[i]);
      if (row_nodes_[i] == column_nodes_[j]) continue;
      binary &= value == 1;
      builder_.see_entry(i, row_of_column[j]);
    }
    if (!binary || builder_.needs_values()) builder_.set_weights("the matrix's values");
  }

 private:
  void read_row(const RowReader& rows) {
    const Cells& cells = rows.cells();
    const Place place = rows.place();
    if (!table_.fits(cells)) {
      input_.fail(place, "this row of the matrix has {}, but others have {}",
                  counted(cells.size(), "cell"), table_.width);
    }
    const Node i = places_.size();
    places_.push_back(place);
    if (layout_.labels) row_labels_.emplace_back(unguarded(cells[*layout_.labels]));
    for (Node j = 0; j < columns_; ++j) {
      const std::string_view cell = cells[layout_.values[j]];
      if (cell.empty() || cell == "0") continue;
      std::optional<double> value =
          builder_.needs_values() ? decimals_.read(cell, place) : loose_number(cell);
      if (!value && i != j && is_missing(cell)) {
        ++missing_;
        if (options_.is("weights", "strength") && has(lowercase(cell), "inf") && cell[0] != '-') {
          input_.fail(place,
                      "column {} is {}, which is no edge as a length, but has no meaning as a "
                      "strength; put 0 for no edge, or give --weights length",
                      layout_.values[j] + 1, in_quotes(cell));
        }
      }
      if (!value) value = matrix_value(cell);
      if (!value) {
        input_.fail(place, "column {} is {}, but must be a number; 0 stands for no edge",
                    layout_.values[j] + 1, in_quotes(cell));
      }
      if (*value != 0) entries_.push_back({i, j, *value});
    }
  }

  // The rows or the columns, as far as a line of totals among them goes.
  struct Axis {
    Node MatrixEntry::* index;
    List& labels;
    Node size;
    Node margin = !labels.empty() && is_total(labels[0]) ? 0 : size - 1;
  };

  // Whether each entry of the margin is the sum of the others in its line, or their number.
  bool adds_up(const Axis& axis, const Axis& across) const {
    std::vector<std::array<double, 3>> lines(across.size);
    for (const MatrixEntry& entry : entries_) {
      auto& [total, sum, count] = lines[entry.*across.index];
      (entry.*axis.index == axis.margin ? total : sum) += entry.value;
      count += entry.*axis.index == axis.margin ? 0 : 1;
    }
    if (lines[across.margin][0] == 0) lines[across.margin] = {};  // the corner may be blank
    return std::ranges::all_of(lines, [](const auto& line) {
      const auto [total, sum, count] = line;
      return total == count || std::abs(total - sum) <= 0.02 * std::abs(sum);
    });
  }

  // Its label says so, or is the only one that the other axis lacks.
  static bool is_called_total(const Axis& axis, const Axis& across) {
    if (axis.labels.empty()) return false;
    const auto [mine, theirs] = std::ranges::mismatch(axis.labels, across.labels);
    return is_total(axis.labels[axis.margin]) ||
           (mine + 1 == axis.labels.end() && across.labels.end() - theirs <= 1 &&
            !loose_number(*mine));
  }

  void drop_margin(const Axis& axis, std::string_view line) {
    std::erase_if(entries_, [&](auto& entry) { return entry.*axis.index == axis.margin; });
    for (MatrixEntry& entry : entries_) entry.*axis.index -= axis.margin == 0 ? 1 : 0;
    if (!axis.labels.empty()) axis.labels.erase(axis.labels.begin() + axis.margin);
    builder_.note(fmt::format("1 {} of totals skipped", line));
  }

  // Totals add up, and are called so or have a grand total in the corner.
  void drop_totals() {
    if (places_.size() < 3 || columns_ < 3 || entries_.empty()) return;
    const Axis rows{&MatrixEntry::row, row_labels_, static_cast<Node>(places_.size())};
    const Axis columns{&MatrixEntry::column, column_labels_, static_cast<Node>(columns_)};
    const auto [i, j, corner] = entries_.back();
    const bool both = i == rows.margin && j == columns.margin && corner > 1 &&
                      adds_up(rows, columns) && adds_up(columns, rows);
    const auto has_totals = [&](const Axis& axis, const Axis& across) {
      if (both || (is_called_total(axis, across) && adds_up(axis, across))) return true;
      if (!axis.labels.empty() && is_total(axis.labels[axis.margin]) &&
          !options_.is("format", "matrix")) {
        table_.ask(in_quotes(axis.labels[axis.margin]) +
                       " does not add up as a total; if it is no node, remove it",
                   {{"a node of that name", {{"format", "matrix"}}}});
      }
      return false;
    };
    const bool drop_column = has_totals(columns, rows);
    if (has_totals(rows, columns)) {
      drop_margin(rows, "row");
      places_.erase(places_.begin() + rows.margin);
    }
    if (!drop_column) return;
    drop_margin(columns, "column");
    --columns_;
  }

  template <class PlaceOf>
  void check_labels(const List& labels, const PlaceOf& place_of) const {
    if (keep_ids_) return;
    std::unordered_set<std::string_view> seen;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (!labels[i].empty() && seen.insert(labels[i]).second) continue;
      input_.fail(place_of(i),
                  "the label {} is empty or repeated; --keep-ids numbers the nodes instead",
                  in_quotes(labels[i]));
    }
  }

  // Whether the square part at the top left is symmetric, and not merely empty.
  bool starts_symmetric() const {
    const Count size = std::min<Count>(places_.size(), columns_);
    const auto position = [](const MatrixEntry& entry) { return Edge{entry.row, entry.column}; };
    Count mirrored = 0;
    for (const auto [i, j, value] : entries_) {
      if (i >= size || j >= size || i == j) continue;
      const auto mirror = std::ranges::lower_bound(entries_, Edge{j, i}, {}, position);
      if (mirror == entries_.end() || position(*mirror) != Edge{j, i}) return false;
      ++mirrored;
    }
    return mirrored > 0;
  }

  std::vector<Handle> nodes_for(const List& labels, Count size, std::string_view prefix) {
    const bool by_label = !labels.empty() && !keep_ids_;
    std::vector<Handle> nodes;
    nodes.reserve(size);
    for (Count i = 0; i < size; ++i) {
      nodes.push_back(builder_.node(
          std::string(prefix) + (by_label ? labels[i] : std::to_string(i + 1)), places_[0]));
    }
    return nodes;
  }

  // One that only a column has, or else only a row.
  std::string_view lone_label(std::unordered_set<std::string_view> rows) const {
    for (const std::string& label : column_labels_) {
      if (rows.erase(label) == 0) return label;
    }
    return *std::ranges::find_if(row_labels_, [&](auto& label) { return rows.contains(label); });
  }

  void name_nodes() {
    const Count rows = places_.size();
    const std::unordered_set<std::string_view> row_set(row_labels_.begin(), row_labels_.end());
    const Count shared =
        std::ranges::count_if(column_labels_, [&](auto& label) { return row_set.contains(label); });
    const bool counted_rows = are_positions(row_labels_);
    const bool counted_columns = are_positions(column_labels_);
    const auto is_loop = [](const MatrixEntry& entry) { return entry.row == entry.column; };
    // Numbers that count the rows may be the nodes' own ids, as in a crosstab.
    const bool by_position = (counted_rows || counted_columns) &&
                             (shared == 0 || starts_symmetric() ||
                              (counted_rows && counted_columns &&
                               (rows != columns_ || std::ranges::none_of(entries_, is_loop))));
    const bool asked = options_.flag("bipartite");

    if (!asked && rows == columns_ &&
        (shared == rows || by_position || keep_ids_ ||
         std::ranges::equal(row_labels_, column_labels_, are_alike) ||
         (shared == 0 && starts_symmetric()))) {
      const bool by_columns =
          row_labels_.empty() || (shared < rows && counted_rows && !counted_columns);
      row_nodes_ = nodes_for(by_columns ? column_labels_ : row_labels_, rows, "");
      column_nodes_ = shared == rows ? nodes_for(column_labels_, rows, "") : row_nodes_;
      builder_.note(keep_ids_ || (row_labels_.empty() && column_labels_.empty())
                        ? "a matrix; nodes numbered from 1"
                        : "a matrix; nodes named by label");
      return builder_.list_as(Listing::matrix);
    }
    const Choice two_mode{"rows and columns as different nodes", {{"bipartite", true}}};
    const std::string size =
        fmt::format("the matrix has {} and {}", counted(rows, "row"), counted(columns_, "column"));
    if (!asked && by_position && starts_symmetric() && rows > 2) {
      throw Question{places_.back(),
                     size + ", but begins like a symmetric one, so it may be cut short",
                     {two_mode}};
    }
    if (!asked && !by_position && shared > 0 && !keep_ids_) {
      if (!options_.is("format", "matrix")) {
        throw Question{places_.back(),
                       fmt::format("{}, and {} labels only one; if that is no node, remove it",
                                   size, in_quotes(lone_label(row_set))),
                       {{"labels matched by name", {{"format", "matrix"}}}, two_mode}};
      }
      row_nodes_ = nodes_for(row_labels_, rows, "");
      column_nodes_ = nodes_for(column_labels_, columns_, "");
      builder_.note("a matrix; rows and columns matched by name");
      return builder_.list_as(Listing::matrix);
    }
    const bool apart = !row_labels_.empty() && !column_labels_.empty() && shared == 0 && !keep_ids_;
    row_nodes_ = nodes_for(row_labels_, rows, apart ? "" : kRowPrefix);
    column_nodes_ = nodes_for(column_labels_, columns_, apart ? "" : kColumnPrefix);
    builder_.fact("bipartite", true);
    builder_.note(fmt::format("{} rows and {} columns are different nodes", rows, columns_));
  }

  const TextTable& table_;
  const MatrixColumns& layout_;
  bool keep_ids_ = options_.flag("keep_ids");
  std::size_t columns_ = layout_.values.size();
  Count missing_ = 0;
  Decimals decimals_{input_, options_, table_.dialect.separator};
  List row_labels_;
  List column_labels_;
  std::vector<Place> places_;
  std::vector<MatrixEntry> entries_;
  std::vector<Handle> row_nodes_;
  std::vector<Handle> column_nodes_;
};

}  // namespace

void read_matrix(Builder& builder, const TextTable& table, const MatrixColumns& columns) {
  MatrixReader(builder, table, columns).read();
}

}  // namespace netfray::io
