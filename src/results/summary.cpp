#include "results/summary.hpp"

#include <algorithm>
#include <cmath>

namespace netfray {

void Summary::Tally::vote(const Cell& cell) {
  constexpr std::size_t kMostCandidates = 64;  // each realization's order_file is another
  if (votes.size() == kMostCandidates && !votes.contains(cell)) return;
  if (++votes[cell] <= most) return;
  ++most;
  commonest = cell;
}

Summary::Role Summary::role(const std::string& column) const {
  const auto in = [&](const List& list) { return std::ranges::count(list, column) > 0; };
  if (in(keys_)) return Role::key;
  if (in(schema_->keys)) return Role::step;
  return in(schema_->texts) ? Role::text : Role::number;
}

void Summary::add(const Table& table) {
  Table aligned{columns_};
  aligned.append(table);
  columns_ = aligned.columns;
  std::vector<Role> roles;
  for (const std::string& column : columns_) roles.push_back(role(column));
  for (const Table::Row& row : aligned.rows) {
    Table::Row key;
    for (const std::string& column : keys_) key.push_back(row[*aligned.find(column)]);
    const auto [place, is_new] = places_.try_emplace(std::move(key), groups_.size());
    if (is_new) groups_.emplace_back();
    std::vector<Tally>& group = groups_[place->second];
    group.resize(row.size());
    for (std::size_t c = 0; c < row.size(); ++c) {
      group[c].numbers.add(number(row[c]));
      if (roles[c] != Role::number) group[c].vote(row[c]);
    }
  }
}

Table Summary::table() const {
  const Tally unmet{};
  Table labels{.rows = std::vector<Table::Row>(groups_.size())};
  Table figures = labels;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    const std::string& name = columns_[c];
    const Role is = role(name);
    Table& into = is == Role::key || is == Role::step ? labels : figures;
    const List added =
        is == Role::number ? List{name + "_mean", name + "_sd", name + "_count"} : List{name};
    into.columns.insert(into.columns.end(), added.begin(), added.end());
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      Table::Row& row = into.rows[g];
      const Tally& tally = c < groups_[g].size() ? groups_[g][c] : unmet;
      const Moments& all = tally.numbers;
      if (is == Role::number) {
        row.insert(row.end(), {all.count > 0 ? Cell(all.mean) : Cell(),
                               all.count > 1 ? Cell(all.sd()) : Cell(), whole(all.count)});
      } else {
        row.push_back(is == Role::step && all.squares != 0 ? Cell(all.mean) : tally.commonest);
      }
    }
  }
  labels.columns.insert(labels.columns.end(), figures.columns.begin(), figures.columns.end());
  for (std::size_t g = 0; g < groups_.size(); ++g)
    std::ranges::move(figures.rows[g], std::back_inserter(labels.rows[g]));
  return labels;
}

Table Summary::means() const {
  Table table{columns_};
  for (const std::vector<Tally>& group : groups_) {
    Table::Row& row = table.rows.emplace_back(columns_.size());
    for (std::size_t c = 0; c < group.size(); ++c) {
      const Role is = role(columns_[c]);
      const Moments& all = group[c].numbers;
      const bool varies = is == Role::number || (is == Role::step && all.squares != 0);
      row[c] = varies && all.count > 0 ? Cell(all.mean) : group[c].commonest;
    }
  }
  return table;
}

Table areas_under(const TableSchema& schema, const List& keys,
                  std::span<const std::pair<double, Table>> curve) {
  List numbers = curve.front().second.columns;
  std::erase_if(numbers, [&](const std::string& column) {
    return std::ranges::count(schema.keys, column) + std::ranges::count(schema.texts, column) > 0 ||
           column.ends_with("_low") || column.ends_with("_high");
  });
  Table areas{keys};
  for (const std::string& column : numbers) areas.columns.push_back(column + "_auc");
  std::map<Table::Row, std::vector<RowView>> along;
  for (const auto& [place, table] : curve) {
    for (const RowView& row : rows_of(table)) {
      Table::Row key;
      for (const std::string& column : keys) key.push_back((*row.cells)[*table.find(column)]);
      if (&table == &curve.front().second) areas.rows.push_back(key);
      along[key].push_back(row);
    }
  }
  for (Table::Row& row : areas.rows) {
    const std::vector<RowView>& points = along.at(row);
    for (const std::string& column : numbers) {
      double area = points.size() == curve.size() ? 0 : NAN;
      for (std::size_t i = 1; i < points.size(); ++i) {
        area += (curve[i].first - curve[i - 1].first) / 2 *
                (points[i - 1].real(column).value_or(NAN) + points[i].real(column).value_or(NAN));
      }
      row.push_back(std::isnan(area) ? Cell() : Cell(area));
    }
  }
  return areas;
}

}  // namespace netfray
