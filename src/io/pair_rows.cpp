#include "io/pair_rows.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "netfray/error.hpp"
#include "netfray/io.hpp"

namespace netfray {
namespace io {
namespace {

Dialect dialect_of_pairs(const Input& input, const NodeLookup& nodes) {
  const IsName is_name = [&nodes](std::string_view cell) { return nodes.find(cell).has_value(); };
  const auto has_node = [&](const SampleRow& row) {
    return row.cells.size() > 1 && std::ranges::any_of(row.cells, is_name);
  };
  const auto is_header = [](const SampleRow& row) { return pair_columns(row).has_value(); };
  return find_dialect(input, {is_header, has_node, is_name}, {});
}

}  // namespace

std::optional<Ends> pair_columns(const SampleRow& header) {
  if (const std::optional<Ends> named = named_ends(header)) return named;
  const auto column = [&](std::initializer_list<std::string_view> words) -> std::size_t {
    const auto fits = [&](const std::string& cell) { return is_one_of(lowercase(cell), words); };
    return std::ranges::find_if(header.cells, fits) - header.cells.begin();
  };
  const Ends ends{column({"o", "orig", "origin", "o_zone_id"}),
                  column({"d", "dest", "destination", "d_zone_id"})};
  return std::ranges::max(ends) < header.cells.size() ? std::optional(ends) : std::nullopt;
}

PairTable::PairTable(const Input& text, const Network& network)
    : input(text),
      nodes(input, network),
      dialect(dialect_of_pairs(input, nodes)),
      sample(take_sample(input, 0, dialect, kSampleRows)),
      decimals_(input, {}, dialect.separator) {
  if (sample.empty()) input.fail("it has no rows");
  const auto is_title = [&](const SampleRow& row) {
    return row.filled() == 1 && !row[0].empty() && !nodes.find(row[0]);
  };
  const auto start = std::ranges::find_if_not(sample, is_title);
  if (start != sample.end()) sample.erase(sample.begin(), start);
  for (const SampleRow& row : sample) {
    for (const std::string& cell : row.cells) {
      if (!nodes.find(cell)) decimals_.learn(cell);
    }
  }
}

std::size_t PairTable::number_column(Ends ends,
                                     std::initializer_list<std::string_view> headings) const {
  const SampleRow& header = sample.front();
  if (headings.size() == 0) return header.cells.size();
  std::vector<std::size_t> others;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    const bool index = is_one_of(lowercase(header[column]), {"", "unnamed: 0", "index", "id"});
    if (!index && std::ranges::count(ends, column) == 0) others.push_back(column);
  }
  for (const std::string_view heading : headings) {
    for (const std::size_t column : others) {
      if (lowercase(header[column]) == heading) return column;
    }
  }
  if (others.size() > 1) {
    std::erase_if(others, [&](std::size_t column) {
      return !contents(Sample(sample).subspan(1), column).mostly_numeric();
    });
  }
  if (others.size() > 1) {
    input.fail(header.place, "several columns have numbers; call the one that counts {}",
               in_quotes(*headings.begin()));
  }
  return others.empty() ? header.cells.size() : others.front();
}

void PairTable::read_rows(std::initializer_list<std::string_view> headings,
                          const std::function<void(Edge, std::string_view, Place)>& take) {
  const SampleRow& first = sample.front();
  const bool names_nodes = nodes.find(first[0]) && nodes.find(first[1]);
  const std::optional<Ends> named = names_nodes ? std::nullopt : pair_columns(first);
  // Two words alone may be misspelt names.
  const bool headed = named || (!nodes.find(first[0]) && !nodes.find(first[1]) &&
                                first.filled() > 2 && first.numbers() == 0);
  const Ends ends = named ? *named : first[0].empty() && headed ? Ends{1, 2} : Ends{0, 1};
  const std::size_t column = headed ? number_column(ends, headings) : 2;
  const std::size_t width = headed ? first.cells.size() : 3;
  RowReader rows(input, first.place, dialect);
  if (headed) rows.next();
  while (rows.next()) {
    const Cells& cells = rows.cells();
    const auto extra = std::span(cells).subspan(std::min(width, cells.size()));
    if (cells.size() <= std::ranges::max(ends) ||
        !std::ranges::all_of(extra, &std::string_view::empty)) {
      nodes.check();
      input.fail(
          rows.place(), "{} should have {}", in_quotes(rows.line()),
          headed ? "the header's columns" : "two nodes and a number; more columns need a header");
    }
    const std::optional<Node> u = nodes.expect(cells[ends[0]], rows.place());
    const std::optional<Node> v = nodes.expect(cells[ends[1]], rows.place());
    if (u && v) take({*u, *v}, column < cells.size() ? cells[column] : "", rows.place());
  }
  nodes.check();
}

double PairTable::number(std::string_view cell, Place place, std::string_view what, double least) {
  constexpr double kMost = 1e100;
  std::optional<double> value;
  try {
    value = decimals_.read(cell, place);
  } catch (const InputError&) {
    input.fail(place,
               "the {} {} could be read in two ways; write every number with a decimal point, and "
               "no mark between thousands",
               what, in_quotes(cell));
  }
  if (value && *value >= least && *value <= kMost) return *value;
  input.fail(place, "the {} is {}, but must be a number {}", what, or_missing(cell),
             value > kMost ? "up to 1e100"
             : least == 0  ? "of 0 or more"
                           : "above 0");
}

}  // namespace io

std::vector<NewLink> read_links(const std::filesystem::path& file, const Network& network) {
  check_network(network);
  const io::Input input = io::open_beside(file, network);
  io::PairTable table(input, network);
  const bool weighted = network.graph.weighted();
  const std::string_view kind =
      network.graph.weight_kind == WeightKind::strength ? "strength" : "length";
  std::vector<NewLink> links;
  const auto take = [&](Edge ends, std::string_view cell, io::Place place) {
    if (ends.u == ends.v) input.fail(place, "a link needs two different nodes");
    const bool given = weighted && !cell.empty();
    links.push_back({ends, given ? table.number(cell, place, kind, 1e-100) : 0});
  };
  if (weighted) {
    table.read_rows({"weight", kind, "distance"}, take);
  } else {
    table.read_rows({}, take);
  }
  if (links.empty()) input.fail("it lists no link; give two nodes' names a line");
  return links;
}

}  // namespace netfray
