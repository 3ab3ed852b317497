// What adjacency lists and SIF share: each row is a node, and then any number of its neighbours.

#include "io/data_rows.hpp"
#include "io/network_table.hpp"
#include "io/words.hpp"

namespace netfray::io {

TextTable as_lists(const NetworkTable& table) {
  TextTable lists = table;
  const Sample rows = table.sample;
  const bool numbered = contents(rows, table.first).numeric();
  const auto is_apart = [&](const SampleRow& top) {
    std::string_view words = top[table.first];
    const std::string_view word = take_word(words);
    const auto is_named = [&](const std::string& cell) {
      return !cell.empty() &&
             is_one_of(cell, {word, trimmed(words), top[table.first], top[table.first + 1]});
    };
    return top.numbers() < top.filled() &&
           std::ranges::none_of(
               rows,
               [&](const SampleRow& row) { return std::ranges::any_of(row.cells, is_named); });
  };
  if (table.header && (table.options.is("header", "yes") || is_apart(*table.header))) return lists;
  Place start = table.header ? table.header->place : table.data_place();
  lists.header.reset();
  const auto is_title = [&](const SampleRow& row) {
    return is_apart(row) && (numbered || has(row[0], " ") || row[0].starts_with("sep="));
  };
  while (!lists.titles.empty() && !is_title(lists.titles.back())) {
    start = lists.titles.back().place;
    lists.titles.pop_back();
  }
  if (start != table.data_place())
    lists.sample = take_sample(table.input, start, table.dialect, kSampleRows);
  return lists;
}

void read_lists(Builder& builder, const TextTable& table,
                const std::function<Cells(const RowReader&)>& names_of) {
  const bool bipartite = builder.options().flag("bipartite");
  if (bipartite) builder.fact("bipartite", true);
  NameCells cells(builder, table, {table.first, table.first + 1});
  DataRows rows(builder, table, table.first + 1);
  while (rows.next()) {
    const Cells names = names_of(rows);
    const auto node = [&](std::string_view name, std::string_view side) {
      return builder.node(fmt::format("{}{}", bipartite ? side : "", name), rows.place());
    };
    if (names.empty() || cells.is_absent(names[0], rows))
      table.input.fail(rows.place(), "{} does not begin with a node", in_quotes(rows.line()));
    const Handle u = node(names[0], kRowPrefix);
    for (const std::string_view name : std::span(names).subspan(1)) {
      if (!cells.is_absent(name, rows))
        builder.edge(u, node(name, kColumnPrefix), 1.0, rows.place());
    }
  }
  cells.finish();
}

}  // namespace netfray::io
