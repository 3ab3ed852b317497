#include "analyses/nulls.hpp"

#include <algorithm>
#include <cmath>

#include "analyses/scenarios.hpp"
#include "core/random.hpp"
#include "netfray/models.hpp"

namespace netfray {
namespace {

HeldNetwork null_model(const UnitContext& context, Count number) {
  const Network& about = context.network.about();
  Seed seed = context.seed;
  seed.network = random_key(context.seed.stream(Purpose::null_models), number);
  return HeldNetwork(std::make_shared<const Network>(
      Network{.graph = randomize(context.host_graph(), seed, context.backend.workers),
              .names = about.names,
              .hidden = about.hidden,
              .attributes = about.attributes,
              .positions = about.positions}));
}

// Calls visit(table, column) for each of the compared columns that there is.
void for_each_compared(const Nulls& nulls, Output& output, const auto& visit) {
  for (ResultRows& rows : output.tables) {
    if (!nulls.columns.contains(rows.name)) continue;
    for (const std::string& column : nulls.columns.at(rows.name)) {
      if (rows.table.find(column)) visit(rows.table, column);
    }
  }
}

// Before the last column, which is that of the paths.
void add_column(Table& table, const std::string& name,
                const std::function<Cell(std::size_t)>& cell) {
  for (std::size_t r = 0; r < table.rows.size(); ++r)
    table.rows[r].insert(table.rows[r].end() - 1, cell(r));
  table.columns.insert(table.columns.end() - 1, name);
}

void add_quotient(Table& table, const std::string& name, const std::string& above,
                  const std::string& below) {
  const std::optional<std::size_t> a = table.find(above);
  const std::optional<std::size_t> b = table.find(below);
  if (!a || !b) return;
  add_column(table, name, [&](std::size_t r) {
    const std::optional<double> numerator = number(table.rows[r][*a]);
    const double denominator = number(table.rows[r][*b]).value_or(0);
    return numerator && denominator != 0 ? Cell(*numerator / denominator) : Cell();
  });
}

}  // namespace

Output Nulls::compare(const std::function<Output(const UnitContext&)>& measure,
                      const UnitContext& context) const {
  const double share = 1 / (static_cast<double>(copies) + 1);
  Output output = measure(context.stage(0, share));
  const auto measure_copy = [&](Count number_of_copy, const UnitContext& own) {
    const HeldNetwork copy = null_model(own, number_of_copy);
    Output theirs = measure(own.on(copy));
    std::vector<double> values;
    for_each_compared(*this, theirs, [&](const Table& table, const std::string& column) {
      for (const Cell& cell : table.column(column)) values.push_back(number(cell).value_or(NAN));
    });
    return packed(values);
  };
  std::vector<Moments> all;
  Scenarios{"nulls", copies, seconds}.run(
      context.stage(share, 1), measure_copy, [&](Count, std::string_view bytes) {
        const auto values = unpacked<std::vector<double>>(bytes);
        all.resize(values.size());
        for (std::size_t i = 0; i < values.size(); ++i)
          all[i].add(std::isnan(values[i]) ? std::nullopt : std::optional(values[i]));
      });

  auto next = all.begin();
  for_each_compared(*this, output, [&](Table& table, const std::string& column) {
    add_column(table, column + "_null", [&](std::size_t) {
      const Moments& of_nulls = *next++;
      return of_nulls.count > 0 ? Cell(of_nulls.mean) : Cell();
    });
    add_quotient(table, column + "_normalized", column, column + "_null");
  });
  for (const std::string kind : {"", "weighted_"}) {
    add_quotient(output.tables.front().table, kind + "small_worldness",
                 kind + "clustering_normalized", kind + "path_length_normalized");
  }
  return output;
}

}  // namespace netfray
