#pragma once

#include <map>

#include "results/output.hpp"

namespace netfray::report {

/// A saved table in which one row stands for the same row of many realizations, and holds their
/// means. So the report's memory does not grow with them.
class FoldedTable : public Table {
 public:
  /// Folds a row into the one of its network that has the same `keys`, the same texts and the same
  /// empty cells. A network's rows come together.
  void add(const RowView& row, const List& keys);

  std::vector<RowView> views() const;

 private:
  std::vector<Spread> spreads_;
  std::map<Row, std::size_t> places_;  // of the last network's rows
};

inline Moments moments(std::span<const RowView> rows, std::string_view column) {
  Moments all;
  for (const RowView& row : rows) all.add(row.moments(column));
  return all;
}

/// The saved rows that these stand for.
inline std::size_t count_of(std::span<const RowView> rows) {
  std::size_t count = 0;
  for (const RowView& row : rows) count += row.count();
  return count;
}

}  // namespace netfray::report
