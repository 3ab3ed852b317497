#include "analyses/damage.hpp"

#include <algorithm>

#include "core/refuse.hpp"
#include "netfray/vulnerability.hpp"

namespace netfray {

Damage::Damage(const Strategy& strategy, const Values& values, const Preview& preview, Count most)
    : strategy_(&strategy), values_(only(order_parameters(), values)), most_(most) {
  const Outline& outline = preview.outline;
  const bool links = values.is("remove", "links");
  double seconds = strategy.plan(values_, outline);
  // A model's links, and the names in its coordinates, are not known until it is drawn.
  if (strategy.check != nullptr && (preview.network || (preview.numbered && !links)))
    strategy.check(values_, *preview.known());
  if (const Count items = links ? outline.edges : outline.nodes;
      strategy.work && strategy.recalculated && most < items)
    seconds *= std::min(10.0 * static_cast<double>(most) / static_cast<double>(items), 1.0);
  cost_.add(seconds, work_on(outline, strategy.work));
  cost_.advice = strategy.advice;
  if (strategy.work == Work::distances) cost_.bytes = efficiency_drop_bytes(outline);
}

std::vector<Damage> Damage::all_of(const Values& values, const Preview& preview, Count most) {
  std::vector<Damage> all;
  List names;
  for (const std::string& name : values.list("by")) {
    if (std::ranges::count(names, name) == 0)
      all.push_back({find_strategy(names.emplace_back(name)), values, preview, most});
  }
  return all;
}

std::vector<Damage> Damage::first_of(const Values& values, const Preview& preview) {
  const bool links = values.is("remove", "links");
  const Count removed = values.count("removed");
  const Count items = links ? preview.outline.edges : preview.outline.nodes;
  if (removed > items && (preview.network || !links))
    refuse(R"("removed" is {}, but the network has {} {})", removed, items, values.text("remove"));
  return all_of(values, preview, removed);
}

List Damage::notes(bool directed) const {
  List notes;
  if (directed && strategy_->ignores_directions)
    notes.push_back("directions ignored for the order of " + strategy_->name);
  if (directed &&
      (values_.flag("reinsert") || (strategy_->recalculated && values_.is("within", "giant"))))
    notes.emplace_back(R"(directions ignored for the components of "within" and "reinsert")");
  return notes;
}

Order Damage::order(const UnitContext& context) const {
  const Journal journal = strategy_->recalculated
                              ? context.checkpoints.journal("order", context.progress)
                              : context.routed_journal("scores");
  const auto find = [&] {
    return strategy_->order(values_, context.network, context.seed, context.backend, journal, most_)
        .items;
  };
  Order order{values_.is("remove", "links")};
  if (context.checkpoints.parts_for(cost_.seconds) == 1) {
    order.items = find();
  } else {
    context.checkpoints.in_parts(
        "whole-order", 1, [&](std::size_t) { return packed(find()); },
        [&](std::size_t, std::string_view bytes) {
          order.items = unpacked<std::vector<Count>>(bytes);
        });
  }
  if (most_ != kMaxEdges && order.items.size() < most_)
    refuse(R"("removed" is {}, but the order has only {})", most_, order.items.size());
  return order;
}

List item_columns(bool links, const std::string& prefix) {
  if (!links) return {prefix.empty() ? "node" : prefix};
  const std::string start = prefix.empty() ? "" : prefix + '_';
  return {start + "source", start + "target"};
}

void add_item(Table::Row& row, const UnitContext& context, bool links, std::optional<Count> item) {
  if (!item) return row.resize(row.size() + (links ? 2 : 1));
  const Edge ends = links ? context.host_graph().edges[*item] : Edge{static_cast<Node>(*item), 0};
  row.emplace_back(context.network.name(ends.u));
  if (links) row.emplace_back(context.network.name(ends.v));
}

}  // namespace netfray
