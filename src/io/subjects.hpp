#pragma once

// A table of a cohort's subjects: a header, and a row for each, such as participant_id,group,age.

#include <filesystem>
#include <map>

#include "io/input.hpp"
#include "netfray/parameters.hpp"
#include "netfray/table.hpp"

namespace netfray::io {

/// Its functions throw InputError.
class SubjectTable {
 public:
  explicit SubjectTable(const std::filesystem::path& file);

  /// Cells of text. The first column is called subject, and any with the groups comes next, as
  /// group.
  const Table& table() const { return table_; }

  /// The row of a subject whose file, or the end of whose path, is `label`.
  std::size_t row_of_file(const std::string& subject, const std::string& label) const;

  /// The row of one of so many matrices: that with its number, if the rows are numbered from 0 or
  /// from 1, and else that in its place.
  std::size_t row_of_layer(Count layer, Count layers) const;

 private:
  void take_columns(const List& header);

  Input input_;
  Table table_;
  std::map<std::string, std::size_t, std::less<>> rows_;  // by subject
};

}  // namespace netfray::io
