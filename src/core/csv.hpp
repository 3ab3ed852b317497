#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace netfray {

/// Splits rows of quoted cells, as RFC 4180 has them, a line at a time. Spaces around a cell's
/// quotes do not count.
class CsvRow {
 public:
  enum class State { whole, open, misquoted };

  /// A row ends early at so many cells.
  CsvRow(char separator, std::size_t most_cells) : separator_(separator), most_cells_(most_cells) {}

  /// Takes a line without its end. It starts a new row, unless the last left a quote open.
  State add(std::string_view line);

  std::vector<std::string>& cells() { return cells_; }

 private:
  char separator_;
  std::size_t most_cells_;
  bool open_ = false;
  std::vector<std::string> cells_;
};

}  // namespace netfray
