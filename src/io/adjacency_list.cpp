// A node and then its neighbours on each row: in cells of their own, or listed in one.

#include <set>

#include "io/network_table.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// The names in a row whose cells are lists, parted by these marks, as in 1: [2, 3].
Cells names_in(const auto& cells, std::string_view marks) {
  Cells names;
  for (std::string_view rest : cells) {
    if (rest == "#") break;
    while (!rest.empty()) {
      std::string_view name = trimmed(rest.substr(0, rest.find_first_of(marks)));
      rest.remove_prefix(std::min(rest.find_first_of(marks), rest.size() - 1) + 1);
      while (!marks.empty() && !name.empty() && has("[{'", name.substr(0, 1)))
        name.remove_prefix(1);
      while (!marks.empty() && !name.empty() && has("]}':", name.substr(name.size() - 1)))
        name.remove_suffix(1);
      if (!name.empty() && name != "->") names.push_back(name);
    }
  }
  return names;
}

// The sample, as it is with cells parted by these marks.
struct Lists {
  std::string_view marks;
  std::vector<Cells> rows{};
  std::set<std::size_t> lengths{};
  std::unordered_set<std::string_view> heads{};
  bool numbered = true;
  bool mutual = true;     // each link is listed at both ends
  bool plausible = true;  // its cells are names of one kind, and none is twice among a row's
  double known = 0;       // the share of later neighbours that head a row, or are a row's only one

  Lists(Sample sample, std::string_view cell_marks) : marks(cell_marks) {
    std::unordered_set<std::string_view> sole;
    std::set<std::pair<std::string_view, std::string_view>> links;
    bool heads_cut = false;
    for (const SampleRow& row : sample) {
      Cells names = names_in(row.cells, marks);
      std::erase_if(names, is_missing);
      if (names.empty()) continue;
      // A gap within a row is a matrix's.
      plausible &= std::ranges::is_partitioned(row.cells, [](auto& cell) { return !cell.empty(); });
      heads_cut |= !marks.empty() && std::ranges::count(row.cells, names[0]) == 0;
      numbered &= loose_number(names[0]).has_value();
      heads.insert(names[0]);
      lengths.insert(names.size());
      if (names.size() == 2) sole.insert(names[1]);
      rows.push_back(std::move(names));
    }
    double later = 0;
    for (const Cells& names : rows) {
      for (std::size_t i = 1; i < names.size() && plausible; ++i) {
        plausible &= (links.emplace(names[0], names[i]).second || heads.size() < rows.size()) &&
                     (!numbered || parse_count(names[i]) || parse_whole_real(names[i]));
        later += i > 1 ? 1 : 0;
        known += i > 1 && (heads.contains(names[i]) || sole.contains(names[i])) ? 1 : 0;
      }
    }
    for (const auto& [u, v] : links) mutual &= links.contains({v, u});
    // A node has one row, unless its cells are plainly lists. Names have spaces and commas too.
    plausible &= heads.size() == rows.size() || (!marks.empty() && !heads_cut);
    plausible &= !heads_cut || numbered || mutual || marks[0] == ':';
    known = plausible && later > 0 ? known / later : 0;
    // Of a large network, the sample has few of the neighbours' own rows.
    const bool varied = marks.empty() ? lengths.size() >= 4 && 2 * lengths.size() <= rows.size()
                                      : lengths.size() >= 2 && *lengths.rbegin() > 3;
    if (plausible && numbered && varied) known = std::max(known, 0.6);
  }
};

Lists best_lists(Sample sample, bool told) {
  const auto has_colon = [](const SampleRow& row) { return row[0].ends_with(':'); };
  Lists best(sample, std::ranges::all_of(sample, has_colon) ? ":" : "");
  for (const std::string_view marks : {":", ",", ";", "|", " ", ":,", ":;", ": ", ":, "}) {
    const auto has_mark = [&](const SampleRow& row) {
      return std::ranges::any_of(row.cells,
                                 [&](auto& cell) { return has(cell, marks.substr(0, 1)); });
    };
    if (std::ranges::none_of(sample, has_mark)) continue;
    Lists lists(sample, marks);
    // What is called an adjacency list has several neighbours somewhere.
    const bool only_way = told && lists.plausible && marks.size() == 1 && has(",;|", marks) &&
                          !best.lengths.empty() && *best.lengths.rbegin() <= 2;
    if (only_way || lists.known > std::max(best.known, 0.5)) best = std::move(lists);
  }
  return best;
}

// Nothing if it is no adjacency list at all.
std::optional<std::string> lists_doubt(const TextTable& table, const Lists& lists) {
  if (lists.known <= 0.5) {
    // The reader of edges would pass over these further cells in silence.
    const bool ragged = lists.plausible && !table.header && lists.lengths.size() > 1;
    if (ragged && (lists.known > 0 || *lists.lengths.rbegin() > 3) &&
        (!lists.numbered || *lists.lengths.rbegin() <= table.width))
      return "few of the neighbours have a row";
    return std::nullopt;
  }
  if (!lists.marks.empty())
    return table.width > table.first + 2 && table.header ? std::nullopt : std::optional("");
  if (table.header && (named_ends(*table.header) || paired_ends(*table.header)))
    return std::nullopt;
  if (lists.mutual && lists.lengths.size() > 1) return "";
  const auto counts_rest = [](const Cells& row) {
    return row.size() > 1 && parse_count(row[1]) == row.size() - 2;
  };
  const auto leads_to_row = [&](const Cells& row) {
    return row.size() > 1 && lists.heads.contains(row[1]);
  };
  if (std::ranges::all_of(lists.rows, counts_rest)) return "its second column may count the others";
  if (lists.lengths.size() == lists.rows.size() && lists.rows.size() > 3 && lists.numbered &&
      std::ranges::is_sorted(lists.rows, {}, &Cells::size))
    return "it may be half a matrix";
  const bool third_only = *lists.lengths.rbegin() == 3 && *lists.lengths.begin() > 1;
  if (lists.lengths.size() == 1) {
    if (lists.numbered && third_only && !lists.mutual) return std::nullopt;
    return lists.mutual ? "" : "all nodes have as many neighbours";
  }
  if (lists.numbered && third_only) return "its third column may hold weights";
  return lists.numbered || std::ranges::any_of(lists.rows, leads_to_row)
             ? ""
             : "its second column may hold no nodes";
}

void read_adjacency_list(Builder& builder, const TextTable& table, std::string_view marks) {
  builder.note("an adjacency list");
  read_lists(builder, table, [&](const RowReader& row) {
    if (marks.empty() && row.cells().size() > 1 && row.cells()[1].starts_with('{'))
      table.input.fail(row.place(), "a multiline adjacency list is not read; write GraphML");
    return names_in(row.cells(), marks);
  });
}

}  // namespace

std::optional<TableReading> as_adjacency_list(const NetworkTable& table) {
  const auto fills = [&](const SampleRow& row) { return row.cells.size() == table.width; };
  if (!table.told && table.header && labels_agree(*table.header, table.sample, table.first) &&
      std::ranges::all_of(table.sample, fills))
    return std::nullopt;
  const TextTable text = as_lists(table);
  const Lists lists = best_lists(text.sample, table.told);
  const std::optional<std::string> doubt = table.told ? "" : lists_doubt(text, lists);
  if (!doubt) return std::nullopt;
  return TableReading{"an adjacency list", *doubt, [text, marks = lists.marks](Builder& builder) {
                        read_adjacency_list(builder, text, marks);
                      }};
}

}  // namespace netfray::io
