// UCINET DL: one or several matrices, whole, by halves, or as lists of their entries.

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "io/declared.hpp"
#include "io/dl_header.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

class DlReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    if (!header_.is_list() && header_.layout != DlHeader::full && rows_.size != columns_.size)
      input_.fail(0, "half a matrix must be square, not {} by {}", rows_.size, columns_.size);
    GraphChoice choice(builder_);
    for (Count matrix = 0; matrix < header_.matrices; ++matrix) {
      chosen_ = choice.takes(input_.place(trimmed(rest_)));
      header_.is_list() ? read_list() : read_matrix();
    }
    choice.check();
    if (const auto more = take_dl_word(rest_); more && *more != "!")
      input_.fail(input_.place(*more), "there is more data than the sizes and NM call for");

    has_two_modes() ? name_two_modes() : name_one_mode();
    if (!header_.is_list()) builder_.set_full();
    for (const auto [i, j, value, place] : entries_) {
      builder_.see_entry(i, j);
      builder_.edge(row_nodes_[i], column_nodes_[j], value, place);
    }
    if (has_weights_ || (builder_.needs_values() && !header_.is_list()))
      builder_.set_weights("the matrix's values");
    if (missing_ > 0) builder_.note(counted(missing_, "missing value") + " read as no edge");
  }

 private:
  struct Entry {
    Count row;
    Count column;
    double value;
    Place place;
  };
  using NodePositions = std::unordered_map<std::string, Count>;

  std::string_view take_due() {
    if (const auto word = take_dl_word(rest_)) return *word;
    input_.fail(input_.place(rest_), "the file ends inside a matrix of {} by {}", rows_.size,
                columns_.size);
  }

  void add(Count i, Count j, std::string_view word) {
    if (!chosen_) return;
    const std::optional<double> value = parse_number(word);
    // UCINET itself writes a missing value as 1E38.
    if (value ? *value >= 1e37 : word == "." || is_missing(word)) return void(++missing_);
    if (!value) input_.fail(input_.place(word), "{} should be a number", in_quotes(word));
    has_weights_ |= header_.is_list() || (*value != 0 && *value != 1 && i != j);
    if (*value != 0) entries_.push_back({i, j, *value, input_.place(word)});
  }

  void take_label(DlSide& side, Count position) {
    if (!side.embedded) return;
    const std::string_view label = take_due();
    side.labels.resize(side.size);
    if (chosen_) side.labels[position] = label;
  }

  void read_matrix() {
    for (Count j = 0; j < columns_.size && columns_.embedded; ++j) take_label(columns_, j);
    for (Count i = 0; i < rows_.size; ++i) {
      take_label(rows_, i);
      const Count end = header_.layout == DlHeader::lower_half ? i + 1 : columns_.size;
      for (Count j = header_.layout == DlHeader::upper_half ? i : 0; j < end; ++j) {
        if (i != j || header_.diagonal) add(i, j, take_due());
      }
    }
  }

  bool lists_two_modes() const {
    return header_.modes.value_or(header_.square ? 1 : 2) == 2 || rows_.size != columns_.size ||
           options_.flag("bipartite");
  }

  // An embedded label that is new takes the next position.
  Count position_of(std::string_view word, bool is_column) {
    const bool apart = is_column && lists_two_modes();
    DlSide& side = apart ? columns_ : rows_;
    if (!(is_column ? columns_ : rows_).embedded)
      return input_.count(word, "a node, without LABELS EMBEDDED,", 1, side.size) - 1;
    NodePositions& positions = apart ? column_positions_ : row_positions_;
    for (Count i = positions.empty() ? 0 : side.size; i < side.labels.size(); ++i)
      positions.emplace(side.labels[i], i);
    const auto [found, is_new] = positions.emplace(word, side.labels.size());
    if (is_new) side.labels.emplace_back(word);
    if (side.labels.size() > side.size) {
      input_.fail(input_.place(word), "{} is a label too many for the size {}; case counts",
                  in_quotes(word), side.size);
    }
    return found->second;
  }

  // Up to the ! that parts two matrices.
  void read_list() {
    while (!rest_.empty()) {
      std::string_view line = take_line(rest_);
      const std::optional<std::string_view> first = take_dl_word(line);
      if (first == "!") return;
      if (!first) continue;
      const Count i = position_of(*first, false);
      while (const std::optional<std::string_view> word = take_dl_word(line)) {
        const Count j = position_of(*word, true);
        const auto value =
            header_.layout == DlHeader::edge_list ? take_dl_word(line) : std::nullopt;
        if (value && take_dl_word(line))
          input_.fail(input_.place(*word), "an edge is two nodes and a value; this line has more");
        if (value) add(i, j, *value);
        if (!value && chosen_) entries_.push_back({i, j, 1, input_.place(*word)});
      }
    }
  }

  // Whether rows and columns are different nodes. Labels tell better than the way sizes are given.
  bool has_two_modes() const {
    if (header_.is_list()) return lists_two_modes();
    if (rows_.size != columns_.size || options_.flag("bipartite")) return true;
    if (header_.layout != DlHeader::full) return false;
    if (rows_.labels.empty() || columns_.labels.empty()) return !header_.square;
    if (rows_.labels == columns_.labels) return false;
    if (!header_.square) return true;
    if (options_.flag("keep_ids")) return false;
    input_.fail(
        "the labels of the rows and columns differ; give --bipartite if they are different nodes, "
        "or --keep-ids to match them by position");
  }

  // The labels, or else the numbers from 1.
  List names_of(const DlSide& side, bool by_label) const {
    List names = by_label ? side.labels : List();
    const std::string prefix = names.empty() ? "" : "unnamed ";  // in no list of embedded labels
    while (names.size() < side.size) names.push_back(prefix + std::to_string(names.size() + 1));
    return names;
  }

  std::vector<Handle> nodes_of(const List& names, std::string_view prefix) {
    std::vector<Handle> nodes;
    for (const std::string& name : names)
      nodes.push_back(builder_.node(std::string(prefix) + name, 0));
    return nodes;
  }

  void name_one_mode() {
    const DlSide& side = rows_.labels.empty() ? columns_ : rows_;
    const bool by_label = !side.labels.empty() && labels_can_name(builder_, names_of(side, true));
    row_nodes_ = column_nodes_ = nodes_of(names_of(side, by_label), "");
    builder_.list_as(header_.is_list()                  ? Listing::arcs
                     : header_.layout == DlHeader::full ? Listing::matrix
                                                        : Listing::edges);
  }

  // The names stay bare if no two are alike.
  void name_two_modes() {
    const auto distinct = [](const List& names) {
      return std::unordered_set<std::string_view>(names.begin(), names.end()).size() ==
             names.size();
    };
    const auto names = [&](const DlSide& side) {
      return names_of(side, !options_.flag("keep_ids") && distinct(names_of(side, true)));
    };
    const List rows = names(rows_);
    const List columns = names(columns_);
    List all = rows;
    all.insert(all.end(), columns.begin(), columns.end());
    const bool bare = distinct(all);
    row_nodes_ = nodes_of(rows, bare ? "" : kRowPrefix);
    column_nodes_ = nodes_of(columns, bare ? "" : kColumnPrefix);
    builder_.fact("bipartite", true);
    builder_.note(
        fmt::format("{} rows and {} columns are different nodes", rows_.size, columns_.size));
  }

  DlHeader header_ = read_dl_header(input_);
  DlSide& rows_ = header_.rows;
  DlSide& columns_ = header_.columns;
  std::string_view rest_ = header_.data;
  bool chosen_ = true;
  NodePositions row_positions_;
  NodePositions column_positions_;
  std::vector<Entry> entries_;
  std::vector<Handle> row_nodes_;
  std::vector<Handle> column_nodes_;
  Count missing_ = 0;
  bool has_weights_ = false;
};

}  // namespace

void read_dl(Builder& builder) { DlReader(builder).read(); }

}  // namespace netfray::io
