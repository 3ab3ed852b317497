#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace netfray::io {

/// Which lines that begin with # or % are comments. `spaced`: only "# text", not "#tag".
enum class Comments { all, spaced, none };

/// With this separator a line is one cell, which may be quoted.
inline constexpr char kWholeLine = '\0';

/// Tells the cells that are names for certain, so that a # or % in them begins no comment.
using IsName = std::function<bool(std::string_view)>;
inline bool no_name(std::string_view) { return false; }

struct Dialect {
  char separator = ' ';  ///< a space stands for any run of spaces and tabs
  Comments comments = Comments::all;
  IsName is_name = no_name;
  char second = 0;      ///< parts one of the first two cells again, as the space in "a b<tab>4"
  bool tuples = false;  ///< a name such as (0, 1) is one cell
};

using Cells = std::vector<std::string_view>;

/// Walks through the rows of a table, past comments and blank rows.
class RowReader {
 public:
  RowReader(const Input& input, Place start, Dialect dialect);

  /// Moves to the next row; false at the end.
  bool next();

  /// Trimmed and without quotes; valid until next(). NetworkX's {'weight': 2} is one cell.
  const Cells& cells() const { return cells_; }
  /// Whether some cells are copies, and not parts of the input's text.
  bool has_copies() const { return !unquoted_.empty(); }
  std::string_view line() const { return line_; }
  Place place() const { return input_.place(line_); }

  std::function<void(std::string_view line)> on_comment;

 private:
  bool is_comment(std::string_view line) const;
  void add(std::string_view cell);
  void split_again();
  void split_at_spaces();
  std::string_view take_quoted(std::string_view& rest);
  bool split_unquoted();
  void split_quoted();

  const Input& input_;
  Dialect dialect_;
  std::string_view rest_;
  std::string_view line_;
  Cells cells_;
  std::deque<std::string> unquoted_;
};

}  // namespace netfray::io
