// A dense matrix, with or without labels. Zero or a blank is no edge.

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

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

class MatrixReader : Reader {
 public:
  MatrixReader(Builder& builder, const TextTable& table, bool labelled_rows)
      : Reader(builder), table_(table), labelled_rows_(labelled_rows) {}

  void read() {
    if (table_.sample.empty()) return;
    for (const SampleRow& row : table_.sample) {
      for (std::size_t j = first_; j < row.cells.size(); ++j) decimals_.learn(row[j]);
    }
    for (std::size_t j = 0; j < columns_ && table_.header; ++j)
      column_labels_.emplace_back(unguarded(table_.heading(first_ + j)));
    for (RowReader rows = table_.rows_from(table_.data_place()); rows.next();) read_row(rows);
    check_labels(row_labels_, [&](std::size_t i) { return places_[i]; });
    check_labels(column_labels_, [&](std::size_t) { return table_.header->place; });
    name_nodes();

    bool binary = true;
    std::unordered_map<Handle, Node> rows;  // the columns may come in another order
    for (const Handle node : row_nodes_) rows.emplace(node, rows.size());
    std::vector<Node> row_of_column;
    for (const Handle node : column_nodes_) row_of_column.push_back(rows[node]);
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
    const std::vector<std::string_view>& cells = rows.cells();
    const Place place = rows.place();
    if (!table_.fits(cells)) {
      input_.fail(place, "this row of the matrix has {}, but others have {}",
                  counted(cells.size(), "cell"), table_.width);
    }
    const Node i = places_.size();
    places_.push_back(place);
    if (labelled_rows_) row_labels_.emplace_back(unguarded(cells[table_.first]));
    for (Node j = 0; j < columns_; ++j) {
      const std::string_view cell = cells[first_ + j];
      if (cell.empty() || cell == "0" || (i == j && is_missing(cell))) continue;
      std::optional<double> value =
          builder_.needs_values() ? decimals_.read(cell, place) : loose_number(cell);
      if (!value && is_one_of(lowercase(cell), {"true", "false"})) value = cell.size() == 4 ? 1 : 0;
      if (!value) {
        input_.fail(place, "column {} is {}, but must be a number; 0 stands for no edge",
                    first_ + j + 1, in_quotes(cell));
      }
      if (*value != 0) entries_.push_back({i, j, *value});
    }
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

  void name_nodes() {
    const Count rows = places_.size();
    const std::unordered_set<std::string_view> row_set(row_labels_.begin(), row_labels_.end());
    const Count shared =
        std::ranges::count_if(column_labels_, [&](auto& label) { return row_set.contains(label); });
    const bool by_position = are_positions(row_labels_) || are_positions(column_labels_);
    const bool asked = options_.flag("bipartite");

    if (!asked && rows == columns_ &&
        (shared == rows || by_position || keep_ids_ ||
         std::ranges::equal(row_labels_, column_labels_, are_alike) ||
         (shared == 0 && starts_symmetric()))) {
      const bool by_columns = row_labels_.empty() || (shared < rows && are_positions(row_labels_) &&
                                                      !are_positions(column_labels_));
      row_nodes_ = nodes_for(by_columns ? column_labels_ : row_labels_, rows, "");
      column_nodes_ = shared == rows ? nodes_for(column_labels_, rows, "") : row_nodes_;
      builder_.note(keep_ids_ || (row_labels_.empty() && column_labels_.empty())
                        ? "a matrix; nodes numbered from 1"
                        : "a matrix; nodes named by label");
      return builder_.list_as(Listing::matrix);
    }
    if (!asked && (by_position ? starts_symmetric() && rows > 2 : shared > 0)) {
      input_.fail(
          places_.back(),
          "the matrix has {} and {}, {}; if rows and columns are different nodes, give --bipartite",
          counted(rows, "row"), counted(columns_, "column"),
          by_position ? "but begins like a symmetric one, so it may be cut short"
                      : "and only some of their labels agree");
    }
    const bool apart = !row_labels_.empty() && !column_labels_.empty() && shared == 0 && !keep_ids_;
    row_nodes_ = nodes_for(row_labels_, rows, apart ? "" : kRowPrefix);
    column_nodes_ = nodes_for(column_labels_, columns_, apart ? "" : kColumnPrefix);
    builder_.fact("bipartite", true);
    builder_.note(fmt::format("{} rows and {} columns are different nodes", rows, columns_));
  }

  const TextTable& table_;
  bool labelled_rows_;
  bool keep_ids_ = options_.flag("keep_ids");
  std::size_t first_ = table_.first + (labelled_rows_ ? 1 : 0);
  std::size_t columns_ = std::max(table_.width, first_) - first_;
  Decimals decimals_{input_, options_, table_.dialect.separator};
  List row_labels_;
  List column_labels_;
  std::vector<Place> places_;
  std::vector<MatrixEntry> entries_;
  std::vector<Handle> row_nodes_;
  std::vector<Handle> column_nodes_;
};

}  // namespace

void read_matrix(Builder& builder, const TextTable& table, bool labelled_rows) {
  MatrixReader(builder, table, labelled_rows).read();
}

}  // namespace netfray::io
