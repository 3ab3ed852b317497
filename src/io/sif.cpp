// Cytoscape's SIF: a node, a type of link, and the nodes that it is so linked to; or a node alone.

#include "io/network_table.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// Nothing if it is no SIF at all.
std::optional<std::string> sif_doubt(const TextTable& table) {
  const Sample rows = table.sample;
  const ColumnContents types = contents(rows, 1);
  const auto is_amiss = [&](const SampleRow& row) {
    return row.filled() == 2 || types.values.contains(row[0]) || types.values.contains(row[2]);
  };
  if (types.blank() || std::ranges::any_of(rows, is_amiss)) return std::nullopt;
  const auto all_types_are = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::all_of(types.values, [&](auto type) { return is_one_of(type, words); });
  };
  const ColumnContents targets = contents(rows, 2);
  const Overlap ends = overlap(rows, 0, 2);
  // The types that Cytoscape's manual lists; or a few words, or signs, between names.
  const bool listed = all_types_are({"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"});
  const bool few = 2 * types.values.size() <= rows.size();
  const bool between =
      ends.shared > 0 && targets.text() && (types.text() || all_types_are({"1", "-1"}));
  const bool ragged = std::ranges::any_of(
      rows, [&](const SampleRow& row) { return row.filled() != rows[0].filled(); });
  if (!listed && !(between && (few || ragged))) return std::nullopt;
  if (!listed && !few) return "it has nearly as many types as rows";
  if (!listed && ends.share < 0.1 && ends.shared < 5)
    return "its sources and targets have little in common";
  const auto is_long = [](const SampleRow& row) { return row.filled() > 3; };
  if (std::ranges::all_of(rows, is_long) || (targets.text() && contents(rows, 3).numeric()))
    return "its further columns may hold no nodes";
  return "";
}

void read_sif(Builder& builder, const TextTable& table) {
  builder.note("SIF; the types of link are ignored");
  read_lists(builder, table, [&](const RowReader& row) {
    Cells names = row.cells();
    std::erase(names, "");
    if (names.size() == 2) {
      table.input.fail(row.place(), "{} should be a node alone, or a node, a type and its targets",
                       in_quotes(row.line()));
    }
    if (names.size() > 2) names.erase(names.begin() + 1);
    return names;
  });
}

}  // namespace

std::optional<TableReading> as_sif(const NetworkTable& table) {
  const auto is_pair = [](const SampleRow& row) { return row.filled() == 2; };
  if (!table.told &&
      (std::ranges::any_of(table.sample, is_pair) || (table.header && named_ends(*table.header))))
    return std::nullopt;
  const TextTable lists = as_lists(table);
  const std::optional<std::string> doubt = table.told ? "" : sif_doubt(lists);
  if (!doubt) return std::nullopt;
  return TableReading{"SIF", *doubt, [lists](Builder& builder) { read_sif(builder, lists); }};
}

}  // namespace netfray::io
