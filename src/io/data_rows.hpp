#pragma once

// What all shapes share as they read a table in full.

#include "io/builder.hpp"
#include "io/table.hpp"
#include "io/words.hpp"

namespace netfray::io {

/// Walks through a table's data. At the end, notes the title, comments and headers that it passed.
class DataRows : public RowReader {
 public:
  /// `partner` is the column whose cell shows that a line such as "#tag,Ann" may be data.
  DataRows(Builder& builder, const TextTable& table, std::size_t partner);

  bool next() {
    while (RowReader::next()) {
      if (place() < data_place_) continue;
      if (line() != header_) return true;
      ++headers_;
    }
    report();
    return false;
  }

 private:
  void report();
  void see_comment(std::string_view line);

  Builder& builder_;
  const TextTable& table_;
  Place data_place_ = table_.data_place();
  std::string_view header_ = table_.header ? table_.header->line : "";
  std::size_t partner_;
  bool numbered_;
  Count comments_ = 0;
  Count headers_ = 0;
  Count tags_above_ = 0;
};

/// Tells the cells that name a node from those that only seem to.
class NameCells : Reader {
 public:
  NameCells(Builder& builder, const TextTable& table, Ends columns);

  bool numbered() const { return numbered_; }

  /// Whether the cell is blank, or NULL and the like: all such would meet in one false hub.
  /// Refuses a name that a spreadsheet has spoilt.
  bool is_absent(std::string_view cell, const RowReader& row) {
    if (cell.empty()) return true;
    // Nearly every name is cleared by a letter or two.
    const char first = cell[0];
    const bool odd =
        is_digit(first) ? cell.size() > 4 && cell.end()[-3] == '+'
                        : numbered_ || first < 'A' || first == 'N' || first == 'n' || first == '\\';
    return (odd || (has_bare_header_ && row.has_copies())) && !as_spelt_ && looks_absent(cell, row);
  }

  /// Call after the last row.
  void finish();

 private:
  bool looks_absent(std::string_view cell, const RowReader& row);

  bool as_spelt_ = options_.flag("keep_ids");
  bool numbered_;
  Cells absent_words_;  ///< what stands for no node among names that are words
  bool quotes_text_;    ///< quotes make a cell text, unless all cells have them
  bool has_bare_header_;
  bool quoted_real_ = false;  ///< so 1.0 is not the node 1
  Count missing_ = 0;
  std::string first_missing_;
  std::string odd_name_;
};

}  // namespace netfray::io
