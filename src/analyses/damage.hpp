#pragma once

// The removal order with which an attack, a cascade or a repair begins.

#include "analyses/analysis.hpp"

namespace netfray {

class Damage {
 public:
  /// One for each strategy of "by". No more than `most` items are wanted of it. Throws InputError.
  static std::vector<Damage> all_of(const Values& values, const Preview& preview,
                                    Count most = kMaxEdges);

  /// The same for the first "removed" items, which the network must have.
  static std::vector<Damage> first_of(const Values& values, const Preview& preview);

  const Strategy& strategy() const { return *strategy_; }
  const Cost& cost() const { return cost_; }
  List idle_keys() const { return strategy_->idle_keys(values_); }
  List notes(bool directed) const;

  /// Throws InputError if fewer items are to be had than were asked for.
  Order order(const UnitContext& context) const;

 private:
  Damage(const Strategy& strategy, const Values& values, const Preview& preview, Count most);

  const Strategy* strategy_;
  Values values_;
  Count most_;
  Cost cost_;
};

/// The columns that name an item, after a prefix: node, or source and target.
List item_columns(bool links, const std::string& prefix = {});

/// Adds their cells to a row; empty ones for no item.
void add_item(Table::Row& row, const UnitContext& context, bool links, std::optional<Count> item);

}  // namespace netfray
