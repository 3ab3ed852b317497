// Tells a table's shape: a reading is taken if it accounts for the sample and no other does.

#include "io/network_table.hpp"

#include <algorithm>
#include <filesystem>

#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

struct Shape {
  std::string_view format;
  std::optional<TableReading> (*offer)(const NetworkTable&);
};

constexpr std::array<Shape, 4> kShapes{{{"matrix", as_melted_matrix},
                                        {"matrix", as_matrix},
                                        {"adjacency_list", as_adjacency_list},
                                        {"sif", as_sif}}};

// As the options, the file's comments or its name give it; else empty.
std::string told_format(const Input& input, const Values& options, const Preamble& preamble) {
  std::string given = options.contains("format") ? options.text("format") : "csv";
  const bool by_columns = options.contains("columns") || options.contains("weight_column");
  if (!is_one_of(given, {"csv", "tsv"})) {
    if (by_columns && given != "edge_list")
      input.fail("--format {} has no --columns or --weight-column; leave them out", given);
    return given;
  }
  if (by_columns || preamble.own || preamble.konect) return "edge_list";
  std::filesystem::path name = lowercase(input.name());
  if (name.extension() == ".gz") name.replace_extension();
  if (name.extension() == ".sif") return "sif";
  return name.extension() == ".adjlist" || preamble.networkx ? "adjacency_list" : "";
}

TextTable open_text(const Input& input, Values options, const Preamble& preamble,
                    std::string_view format) {
  // pandas calls a column that has no name 0.
  TableKind kind{[](const SampleRow& row) {
    return named_ends(row) && row.numbers() == (row.cells.back() == "0" ? 1 : 0);
  }};
  if (preamble.konect) options.emplace("skip_lines", 0.0);  // it has no title
  if (!preamble.konect) kind.comment = preamble.last;
  if (format == "sif" && has(input.text(), "\t")) options.emplace("separator", "tab");
  if (preamble.own) {
    options["separator"] = "space";
    options["header"] = "no";
    // A name may begin with %20.
    kind.is_name = [](std::string_view name) { return name.size() > 1 && name[1] != name[0]; };
  }
  return open_table(input, kind, options);
}

using Readings = std::vector<std::pair<std::string, TableReading>>;  // by format

Readings readings_of(const NetworkTable& table, std::string_view told) {
  Readings readings;
  for (const auto [format, offer] : kShapes) {
    if (table.sample.empty() || (table.told && (format != told || !readings.empty()))) continue;
    if (std::optional<TableReading> reading = offer(table)) readings.emplace_back(format, *reading);
  }
  if (!table.told || readings.empty())
    readings.emplace_back("edge_list", as_edge_list(table, !readings.empty()));
  return readings;
}

const Readings::value_type& only_fit(const TextTable& table, const Readings& readings) {
  const auto fits = [](const auto& offered) { return offered.second.doubt.empty(); };
  if (readings.size() == 1) return readings[0];
  if (std::ranges::count_if(readings, fits) == 1) return *std::ranges::find_if(readings, fits);
  std::string doubts = "cannot tell the table's shape";
  std::vector<Choice> choices;
  for (const auto& [format, reading] : readings) {
    choices.push_back({reading.meaning, {{"format", format}}});
    if (!reading.doubt.empty())
      doubts += fmt::format("; as {}, {}", reading.meaning, reading.doubt);
  }
  table.ask(doubts, choices);
}

void read_any_shape(Builder& builder) {
  const Input& input = builder.input();
  const Values& options = builder.options();
  const Preamble preamble = options.is("comments", "no")
                                ? Preamble{}
                                : read_preamble(input, after_skipped_lines(input, options));
  const std::string told = told_format(input, options, preamble);
  const NetworkTable table{open_text(input, options, preamble, told), options, preamble,
                           !told.empty()};
  const Readings readings = readings_of(table, told);
  const auto& [format, reading] = only_fit(table, readings);
  builder.fact("format", format);
  reading.read(builder);

  // Only the files that netfray writes mean to have nodes alone, or one node with its loop.
  const bool lists_nodes = preamble.own || (table.header && builder.records() == 0 &&
                                            table.header->line.starts_with("source,target"));
  const bool lone_loop = builder.names().size() == 1 && builder.loops() > 0;
  if (builder.kept() == 0 && builder.names().size() > 0 && !lists_nodes && !lone_loop)
    table.refuse("no edge is left", fmt::format("it was read as {}", reading.meaning));
}

}  // namespace

void read_table(Builder& builder) { read_or_ask(builder, read_any_shape); }

}  // namespace netfray::io
