#pragma once

#include <optional>
#include <string_view>

#include "io/input.hpp"
#include "netfray/parameters.hpp"

namespace netfray::io {

/// A cell's value under either decimal mark: enough to tell numbers from text, and zero from the
/// rest.
std::optional<double> loose_number(std::string_view cell);

/// NA, NaN, Inf and the like.
bool is_missing(std::string_view cell);

/// Whether the text begins with what a spreadsheet shows for a failed formula, such as #REF!.
bool is_sheet_error(std::string_view text);

/// Reads a table's numbers, which may have a decimal comma or a mark between thousands.
class Decimals {
 public:
  Decimals(const Input& input, const Values& options, char separator);

  /// Takes note of the mark that a cell shows beyond doubt. Show it a sample before reading.
  void learn(std::string_view cell);

  /// Nothing if the cell is no number. Refuses one such as 1,234 that could be two.
  std::optional<double> read(std::string_view cell, Place place);

  /// For numbers that never have their thousands marked. Nothing if the cell is no number, or has
  /// another mark than those before it. Only tabs and semicolons allow a comma.
  std::optional<double> read_ungrouped(std::string_view cell);

 private:
  const Input& input_;
  char separator_;
  char mark_ = 0;
  bool given_ = false;
};

}  // namespace netfray::io
