#pragma once

#include <map>

#include "results/output.hpp"

namespace netfray {

/// One row for each value of `keys`; the schema's other keys may vary, and give their mean. A
/// number x gives x_mean, x_sd and x_count over the rows where it is defined; text gives its
/// commonest value. It keeps no rows.
class Summary {
 public:
  Summary(const TableSchema& schema, List keys) : schema_(&schema), keys_(std::move(keys)) {}

  void add(const Table& table);
  Table table() const;

  /// With the columns of the rows that were added, and the mean of each number.
  Table means() const;

 private:
  struct Tally {
    Moments numbers;
    std::map<Cell, std::size_t> votes;
    Cell commonest;
    std::size_t most = 0;

    void vote(const Cell& cell);
  };
  enum class Role { key, step, text, number };

  Role role(const std::string& column) const;

  const TableSchema* schema_;
  List keys_;
  List columns_;
  std::map<Table::Row, std::size_t> places_;
  std::vector<std::vector<Tally>> groups_;
};

/// The area under each number x along tables at ascending places, by the trapezoid rule, as x_auc.
/// Rows go together by `keys`. An area is undefined unless its number is defined throughout.
Table areas_under(const TableSchema& schema, const List& keys,
                  std::span<const std::pair<double, Table>> curve);

}  // namespace netfray
