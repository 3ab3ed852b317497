#include "report/folding.hpp"

#include <algorithm>

namespace netfray::report {

void FoldedTable::add(const RowView& row, const List& keys) {
  const Row& cells = *row.cells;
  if (rows.empty()) columns = row.table->columns;
  if (!rows.empty() && rows.back().front() != cells.front()) places_.clear();
  Row key;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const bool varies = std::holds_alternative<double>(cells[c]) || columns[c] == "order_file";
    key.push_back(varies && std::ranges::count(keys, columns[c]) == 0 ? Cell(0.0) : cells[c]);
  }
  const auto [place, is_new] = places_.try_emplace(std::move(key), rows.size());
  if (is_new) {
    rows.push_back(cells);
    spreads_.emplace_back();
    return;
  }
  Spread& spread = spreads_[place->second];
  spread.squares.resize(cells.size());
  for (std::size_t c = 0; c < cells.size(); ++c) {
    auto* const mean = std::get_if<double>(&rows[place->second][c]);
    if (mean == nullptr) continue;
    Moments all{spread.rows, *mean, spread.squares[c]};
    all.add(number(cells[c]));
    *mean = all.mean;
    spread.squares[c] = all.squares;
  }
  ++spread.rows;
}

std::vector<RowView> FoldedTable::views() const {
  std::vector<RowView> views = rows_of(*this);
  for (std::size_t r = 0; r < spreads_.size(); ++r) views[r].spread = &spreads_[r];
  return views;
}

}  // namespace netfray::report
