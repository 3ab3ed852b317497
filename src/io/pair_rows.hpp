#pragma once

// Tables whose rows have two nodes and a number: trips, and links that might be added.

#include "io/node_lookup.hpp"
#include "io/table.hpp"
#include "io/words.hpp"

namespace netfray::io {

/// The columns that a header calls origin and destination, source and target, and so on.
std::optional<Ends> pair_columns(const SampleRow& header);

class PairTable {
 public:
  PairTable(const Input& input, const Network& network);

  /// Calls take(ends, cell, place) for each row, with the cell of its number. Where several columns
  /// could have that, one of the `headings` decides; without any, no number is wanted.
  void read_rows(std::initializer_list<std::string_view> headings,
                 const std::function<void(Edge, std::string_view, Place)>& take);

  /// Refuses a cell that is no number from `least` to 1e100. `what` names it.
  double number(std::string_view cell, Place place, std::string_view what, double least);

  const Input& input;
  NodeLookup nodes;
  Dialect dialect;
  std::vector<SampleRow> sample;

 private:
  std::size_t number_column(Ends ends, std::initializer_list<std::string_view> headings) const;

  Decimals decimals_;
};

}  // namespace netfray::io
