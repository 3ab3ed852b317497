#pragma once

// The one reader of tables of unknown make. It finds the separator, comments, title and header,
// and leaves what the cells mean to its caller.

#include <array>
#include <optional>

#include "io/question.hpp"
#include "io/sample.hpp"
#include "netfray/parameters.hpp"

namespace netfray::io {

/// What a caller knows of its table beforehand. The rest is guessed.
struct TableKind {
  std::function<bool(const SampleRow&)> is_header;  ///< by the names that it gives the columns
  std::function<bool(const SampleRow&)> is_data{};  ///< unset if any cells could be data
  IsName is_name = no_name;
  bool one_column = false;     ///< a whole line may be one cell
  std::string_view comment{};  ///< may be the header, as in "# source target weight"
};

struct TextTable {
  const Input& input;
  Dialect dialect{};
  std::vector<SampleRow> titles{};    ///< the rows above the header, or else above the data
  std::optional<SampleRow> header{};  ///< its cells line up with those of the data
  std::vector<SampleRow> sample{};    ///< the first rows of data
  std::size_t first = 0;              ///< columns before this one are blank
  std::size_t width = 0;              ///< and so are those from this one on
  bool goes_on = false;               ///< past the sample
  bool indexed = false;               ///< the header leaves the first column unnamed

  Place data_place() const { return sample.empty() ? input.text().size() : sample[0].place; }
  RowReader rows_from(Place start) const { return {input, start, dialect}; }
  std::string_view heading(std::size_t column) const { return header ? (*header)[column] : ""; }

  /// Whether a row has the table's width, but for the blanks that a spreadsheet pads it with.
  bool fits(std::span<const std::string_view> cells) const;

  /// These show the table's first row.
  [[noreturn]] void refuse(std::string_view cause, std::string_view remedy) const;
  [[noreturn]] void ask(std::string_view doubt, std::vector<Choice> choices) const;
  [[noreturn]] void ask_header(std::string_view doubt) const;
};

/// Follows the options separator, comments, header and skip_lines, where they are given.
TextTable open_table(const Input& input, const TableKind& kind, const Values& options = {});

Place after_skipped_lines(const Input& input, const Values& options);
Dialect find_dialect(const Input& input, const TableKind& kind, const Values& options);

/// The columns that hold the two ends of an edge.
using Ends = std::array<std::size_t, 2>;

/// Those that a header calls source and target, from and to, and so on.
std::optional<Ends> named_ends(const SampleRow& header);

/// The same for names that could also be those of nodes: u and v, node1 and node2.
std::optional<Ends> paired_ends(const SampleRow& header);

/// Whether a column's cells label the rows, and at least half of them head later columns too.
bool labels_agree(const SampleRow& header, Sample rows, std::size_t column);

}  // namespace netfray::io
