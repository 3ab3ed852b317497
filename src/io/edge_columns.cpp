// Finds which columns of an edge list hold the ends and the weight.

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/declared.hpp"
#include "io/network_table.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

// The ends are looked for among this many columns, unless the user names them.
constexpr std::size_t kColumnsTried = 32;
constexpr std::size_t kMostChoices = 4;  // the file is read once for each

constexpr std::array<std::pair<std::string_view, std::string_view>, 16> kEndNames{{
    {"source", "target"},
    {"from", "to"},
    {"src", "dst"},
    {"src", "dest"},
    {"src", "trg"},
    {"src", "tgt"},
    {"source", "destination"},
    {"source", "dest"},
    {"origin", "destination"},
    {"origin", "dest"},
    {"sender", "receiver"},
    {"sender", "recipient"},
    {"ego", "alter"},
    {"pre", "post"},
    {"presynaptic", "postsynaptic"},
    {"citing", "cited"},
}};

// "Source Node", "source_id" and "SOURCE" are all "source".
std::string plain_name(std::string_view cell) {
  std::string name = lowercase(cell);
  std::erase_if(name, [](char letter) { return has(" _.-#:", {&letter, 1}); });
  for (const std::string_view ending : {"id", "name", "node", "vertex"}) {
    if (name.size() > ending.size() && name.ends_with(ending))
      name.resize(name.size() - ending.size());
  }
  if (name.size() > 5 && name.starts_with("node")) name.erase(0, 4);
  return name;
}

List names_of(const SampleRow& header, std::string (*spell)(std::string_view)) {
  List names;
  for (std::size_t i = 0; i < std::min(header.cells.size(), 8 * kColumnsTried); ++i)
    names.push_back(spell(header[i].substr(0, 64)));
  return names;
}

std::optional<Ends> find_pair(const List& names, std::string_view first, std::string_view second) {
  const std::size_t u = std::ranges::find(names, first) - names.begin();
  const std::size_t v = std::ranges::find(names, second) - names.begin();
  return std::max(u, v) < names.size() ? std::optional(Ends{u, v}) : std::nullopt;
}

std::string column_label(const TextTable& table, std::size_t column) {
  const std::string_view name = table.heading(column);
  return std::to_string(column + 1) + (name.empty() ? "" : " " + in_quotes(name));
}

std::size_t chosen_column(const TextTable& table, const std::string& wanted) {
  if (const std::optional<Count> number = parse_count(wanted)) {
    if (*number >= 1 && *number <= table.width) return *number - 1;
    table.refuse("there is no column " + wanted,
                 fmt::format("its columns count from 1 to {}", table.width));
  }
  if (table.header) {
    const List& cells = table.header->cells;
    auto found = std::ranges::find(cells, wanted);
    if (found == cells.end()) found = std::ranges::find(cells, lowercase(wanted), lowercase);
    if (found != cells.end()) return found - cells.begin();
  }
  table.refuse("no column is called " + in_quotes(wanted),
               "give a name from the header, or a number from 1");
}

// A first column that counts the rows may number the edges, unless the rows make a path.
bool may_be_edge_ids(Sample rows, std::size_t first) {
  if (rows.size() < 4 || !contents(rows, first).serial || contents(rows, first + 2).fractions)
    return false;
  if (contents(rows, first + 1).numeric() != contents(rows, first + 2).numeric()) return false;
  const auto steps = std::ranges::count_if(rows, [&](const SampleRow& row) {
    return parse_count(row[first + 1]) == *parse_count(row[first]) + 1;
  });
  return std::cmp_less(steps + 1, rows.size()) && overlap(rows, first + 1, first + 2).shared > 1;
}

// Two columns that have far more in common than the first two, and so may be the real ends.
std::optional<Ends> likelier_ends(const TextTable& table, std::size_t first) {
  const Sample rows = table.sample;
  const Overlap usual = overlap(rows, first, first + 1);
  if (usual.share >= 0.1) return std::nullopt;
  const std::size_t last = std::min(table.width, first + kColumnsTried);
  for (std::size_t v = first + 2; v < last; ++v) {
    if (contents(rows, v).fractions) continue;
    for (std::size_t u = first; u < v; ++u) {
      const Overlap other = overlap(rows, u, v);
      if (other.shared == 0) continue;
      const bool names = !contents(rows, v).numeric() && !contents(rows, u).numeric();
      if (names ? usual.shared == 0 || (other.shared >= 5 && other.share > 0.3)
                : other.shared >= 8 && other.share > 0.5) {
        return Ends{u, v};
      }
    }
  }
  return std::nullopt;
}

// Gephi and others keep a table of nodes beside that of edges, and its first rows look alike.
bool lists_nodes(const TextTable& table, std::size_t first, std::size_t second) {
  const std::string key = plain_name(table.heading(first));
  const std::string other = plain_name(table.heading(second));
  return is_one_of(key, {"id", "ids", "node", "vertex", "name", "label", "index"}) &&
         contents(table.sample, first).distinct &&
         (is_one_of(other, {"label", "name"}) || overlap(table.sample, first, second).shared == 0);
}

Ends guess_ends(const NetworkTable& table) {
  const Sample rows = table.sample;
  // Row numbers in front of two columns of names need no header to show what they are.
  const bool counts_names =
      !table.header && rows.size() > 1 && contents(rows, table.first).serial &&
      contents(rows, table.first + 1).text() && contents(rows, table.first + 2).text() &&
      overlap(rows, table.first + 1, table.first + 2).shared > 0;
  const bool has_index = (table.indexed || counts_names) && table.width >= table.first + 3;
  std::size_t first = table.first + (has_index ? 1 : 0);
  std::size_t second = first + 1;
  while (second + 1 < table.width && contents(table.sample, second).blank()) ++second;
  if (table.preamble.own || table.preamble.konect) return {first, second};
  const bool wide = table.width > second + 1;
  std::optional<Ends> rival = wide ? likelier_ends(table, first) : std::nullopt;
  const bool third_is_weight = table.options.contains("weights") && table.width == first + 3;
  if (wide && !has_index && !third_is_weight && may_be_edge_ids(table.sample, first))
    rival = {first + 1, first + 2};
  // Fractions are values, as in a matrix with a column of remarks, and hardly names.
  if (wide && !rival && contents(rows, second).numeric() && contents(rows, second).fractions) {
    if (contents(rows, second + 1).fractions)
      table.refuse("fractions are no names of nodes", "if some columns hold names, give --columns");
    rival = {first, second + 1};
  }
  const Choice as_given = choice_of({first, second});
  if (rival)
    table.ask("cannot tell which columns hold the ends of an edge", {choice_of(*rival), as_given});
  if (lists_nodes(table, first, second))
    table.ask("this looks like a table of nodes, not of edges",
              {{"a table that has edges after all", as_given.options}});
  return {first, second};
}

void find_ends(const Builder& builder, const NetworkTable& table, EdgeColumns& columns) {
  const Input& input = builder.input();
  if (builder.options().contains("columns")) {
    const List& given = builder.options().list("columns");
    if (given.size() != 2)
      input.fail("--columns takes the two ends, as in 1,2; the weight's is --weight-column");
    columns.ends = {chosen_column(table, given[0]), chosen_column(table, given[1])};
    if (columns.ends[0] == columns.ends[1]) input.fail("--columns names one column twice");
    return;
  }
  std::optional<Ends> named = table.header ? named_ends(*table.header) : std::nullopt;
  if (table.header && !named) named = paired_ends(*table.header);
  columns.guessed = !named;
  columns.ends = named ? *named : guess_ends(table);
}

// The columns that may hold the weights: the one with the best name, else all of numbers.
std::vector<std::size_t> weight_candidates(const Values& options, const NetworkTable& table,
                                           Ends ends) {
  if (table.preamble.konect && table.width > 2) return {2};
  std::vector<std::size_t> numeric;
  std::vector<std::size_t> times;
  std::size_t best = 0;
  int best_rank = 0;
  for (std::size_t column = 0; column < std::min(table.width, 8 * kColumnsTried); ++column) {
    if (column == ends[0] || column == ends[1]) continue;
    const std::string_view name = table.heading(column);
    if (const int rank = weight_rank(options, name); rank > best_rank)
      best = column, best_rank = rank;
    const bool is_index = (column < ends[0] && contents(table.sample, column).serial) ||
                          (column == table.first && table.indexed) ||
                          is_one_of(lowercase(name), {"id", "key"});
    if (!is_index && contents(table.sample, column).mostly_numeric())
      (is_time(lowercase(name)) ? times : numeric).push_back(column);
  }
  if (best_rank > 0) return {best};
  return numeric.empty() && options.contains("weights") ? times : numeric;
}

void find_weight(Builder& builder, const NetworkTable& table, EdgeColumns& columns) {
  const Input& input = builder.input();
  const Values& options = builder.options();
  const bool given = options.contains("weight_column");
  if (table.width > 2 && table.sample[0][table.width - 1].starts_with('{')) {
    const std::string key = given ? options.text("weight_column") : "weight";
    if (std::ranges::any_of(table.sample, [&](const SampleRow& row) {
          return !dictionary_value(row[table.width - 1], key).empty();
        })) {
      columns.weight = table.width - 1;
      columns.weight_key = key;
      return builder.set_weights("the attribute " + in_quotes(key));
    }
  }

  const std::vector<std::size_t> candidates =
      given ? std::vector{chosen_column(table, options.text("weight_column"))}
            : weight_candidates(options, table, columns.ends);
  if (given && std::ranges::count(columns.ends, candidates[0]) > 0)
    input.fail("--weight-column names a column of the ends; give those with --columns");
  if (candidates.empty()) {
    if (!builder.needs_values()) return;
    table.refuse("there are no weights",
                 fmt::format("name their column with --weight-column, or leave out {}",
                             builder.values_option()));
  }
  List shown;
  std::vector<Choice> choices;
  for (const std::size_t column : candidates) {
    shown.push_back(column_label(table, column));
    if (choices.size() < kMostChoices)
      choices.push_back(
          {"column " + shown.back(), {{"weight_column", std::to_string(column + 1)}}});
  }
  const std::string where = fmt::format("column {}", fmt::join(shown, " or "));
  if (candidates.size() > 1 && builder.needs_values())
    table.ask("the weights may be " + where, choices);
  columns.weight = candidates[0];
  builder.set_weights(where);
}

}  // namespace

std::optional<Ends> named_ends(const SampleRow& header) {
  // "source" goes before "source_id" where a table has both.
  for (const List& names : {names_of(header, lowercase), names_of(header, plain_name)}) {
    for (const auto& [first, second] : kEndNames) {
      if (const std::optional<Ends> ends = find_pair(names, first, second)) return ends;
    }
  }
  return std::nullopt;
}

std::optional<Ends> paired_ends(const SampleRow& header) {
  const List names = names_of(header, plain_name);
  if (names.size() > kColumnsTried) return std::nullopt;
  std::vector<Ends> found;
  for (const auto& [first, second] :
       {std::pair{"u", "v"}, {"i", "j"}, {"tail", "head"}, {"level0", "level1"}}) {
    if (const std::optional<Ends> ends = find_pair(names, first, second)) found.push_back(*ends);
  }
  for (const std::string& name : names) {
    if (name.size() < 2 || is_digit(name[0]) || !has("1a", name.substr(name.size() - 1))) continue;
    const auto sibling = [&](int step) {
      return name.substr(0, name.size() - 1) + static_cast<char>(name.back() + step);
    };
    // V1, V2, V3 merely number the columns.
    if (std::ranges::count(names, sibling(2)) > 0) continue;
    if (const std::optional<Ends> ends = find_pair(names, name, sibling(1))) found.push_back(*ends);
  }
  // Of several pairs, only one in the first two columns is plainly the ends.
  if (found.empty() || (found.size() > 1 && found[0] != Ends{0, 1})) return std::nullopt;
  const bool leads = std::min(found[0][0], found[0][1]) <= (names[0].empty() ? 1 : 0);
  return leads || names.size() <= 4 ? std::optional(found[0]) : std::nullopt;
}

std::string_view dictionary_value(std::string_view dictionary, std::string_view key) {
  for (std::size_t at = 0; (at = dictionary.find(key, at + 1)) != std::string_view::npos;) {
    std::string_view rest = dictionary.substr(at + key.size());
    if (!has("'\"", dictionary.substr(at - 1, 1)) || rest.size() < 2 || rest[1] != ':') continue;
    rest = rest.substr(2, rest.find_first_of(",})") - 2);
    return trimmed(rest.substr(rest.find('(') + 1));  // NumPy's np.float64(2.5)
  }
  return {};
}

Choice choice_of(Ends ends) {
  return {fmt::format("ends in columns {} and {}", ends[0] + 1, ends[1] + 1),
          {{"columns", List{std::to_string(ends[0] + 1), std::to_string(ends[1] + 1)}}}};
}

EdgeColumns find_columns(Builder& builder, const NetworkTable& table) {
  EdgeColumns columns;
  find_ends(builder, table, columns);
  const auto [u, v] = columns.ends;
  builder.fact("columns", choice_of(columns.ends).options.list("columns"));
  builder.note(
      fmt::format("ends in columns {} and {}", column_label(table, u), column_label(table, v)));
  find_weight(builder, table, columns);
  return columns;
}

}  // namespace netfray::io
