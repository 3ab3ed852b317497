// Finds what parts the cells of a table, and which of its lines are comments.

#include <algorithm>
#include <array>

#include "io/table.hpp"
#include "io/words.hpp"
#include "netfray/error.hpp"

namespace netfray::io {
namespace {

constexpr std::size_t kRowsTried = 100;

struct Separator {
  std::string_view name;
  char letter;
};

// A tie goes to the earlier: names hold commas and spaces more often than tabs.
constexpr std::array<Separator, 5> kSeparators{
    {{"tab", '\t'}, {"semicolon", ';'}, {"comma", ','}, {"bar", '|'}, {"space", ' '}}};

// The rows up to the first that this dialect cannot split.
std::vector<SampleRow> try_sample(const Input& input, Place start, const Dialect& dialect,
                                  std::size_t most = kRowsTried) {
  for (; most > 0; most /= 2) {
    try {
      return take_sample(input, start, dialect, most);
    } catch (const InputError&) {
      continue;
    }
  }
  return {};
}

// How well a separator splits the rows: by the number that the kind then knows, and their share.
// Failing that, by the share that it splits at all, then that it splits alike.
double fit(const TableKind& kind, Sample rows) {
  const std::size_t width = usual_width(rows);
  double split = 0;
  double known = 0;
  for (const SampleRow& row : rows) {
    if (row.cells.size() >= 2 || kind.one_column) split += row.cells.size() == width ? 1 : 0.9;
    if (kind.is_data && (kind.is_data(row) || kind.is_header(row))) ++known;
    if (!kind.is_data && row.cells.size() <= width && named_ends(row)) known = 1;
  }
  if (rows.empty()) return 0;
  const bool told = kind.is_data && known > 0;
  return known + (told ? known : split) / static_cast<double>(rows.size());
}

// Rows such as "1 2 0,5" or "1<tab>2 3", which another separator would cut into strange names.
bool are_spaced_numbers(Sample by_spaces, Sample by_other) {
  if (by_spaces.empty() || by_other.empty()) return false;
  const auto all_numbers = [](const SampleRow& row) { return row.numbers() == row.cells.size(); };
  const auto has_gap = [](const SampleRow& row) {
    return std::ranges::any_of(row.cells, [](auto& cell) { return has(cell, " "); });
  };
  return std::ranges::all_of(by_spaces.subspan(by_spaces.size() / 2), all_numbers) &&
         std::ranges::any_of(by_other.subspan(by_other.size() / 2), has_gap);
}

// Rows such as a b "x, y", where the other separator cuts a quoted cell in two.
bool cuts_quotes(Sample rows) {
  const auto is_half = [](const std::string& cell) {
    return std::ranges::count(cell, '"') % 2 == 1;
  };
  return std::ranges::any_of(rows, [&](const SampleRow& row) {
    return !has(row.line, "\"\"") && std::ranges::count_if(row.cells, is_half) >= 2;
  });
}

// Whether the rows that are split at all differ in width.
bool is_uneven(Sample rows) {
  const std::size_t width = usual_width(rows);
  return std::ranges::any_of(rows, [&](const SampleRow& row) {
    return row.cells.size() > 1 && row.cells.size() != width;
  });
}

char find_separator(const Input& input, Place start, const TableKind& kind, Dialect dialect) {
  const auto split = [&](char separator) {
    dialect.separator = separator;
    return try_sample(input, start, dialect);
  };
  char best = kind.one_column ? kWholeLine : ' ';
  std::vector<SampleRow> best_rows = kind.one_column ? split(best) : std::vector<SampleRow>();
  double best_fit = fit(kind, best_rows);
  for (const auto [name, letter] : kSeparators) {
    std::vector<SampleRow> rows = split(letter);
    const double score = fit(kind, rows);
    if (letter == ' ' && !kind.is_data) {
      if (best_fit <= 1 &&
          (are_spaced_numbers(rows, best_rows) || (score >= 1 && cuts_quotes(best_rows))))
        return ' ';
      // Titles and names have spaces too, so these win only where no other splits the last rows.
      const bool splits_last = best_fit >= 0.5 && best_rows.back().cells.size() >= 2;
      const bool mixed =
          score >= 1 && (best == '\t' ? best_fit < 0.95 || is_uneven(best_rows) : best_fit < 0.75);
      if (splits_last && !mixed) break;
    }
    if (score <= best_fit) continue;
    best = letter;
    best_fit = score;
    best_rows = std::move(rows);
  }
  return best;
}

// Where the second end of an edge may be a #tag, so may the first.
bool has_tags(const Input& input, Place start, char separator) {
  const std::vector<SampleRow> rows = try_sample(input, start, {separator, Comments::spaced});
  return std::ranges::any_of(rows, [](const SampleRow& row) {
    return row[1].size() > 1 && row[1][0] == '#' && !is_missing(row[1]);
  });
}

// In rows such as "a b<tab>4", the two ends have nothing in common until a cell is parted again.
char second_separator(const Input& input, Place start, Dialect dialect) {
  const std::vector<SampleRow> whole = try_sample(input, start, dialect, kSampleRows);
  const Sample rows = Sample(whole).subspan(whole.size() > 3 ? whole.size() / 4 : 0);
  if (rows.empty() || dialect.tuples || overlap(rows, 0, 1).shared > 0) return 0;
  // A matrix's labels have spaces too, and no column of ends beside them.
  if (usual_width(rows) > 2 && contents(rows, 2).words == 0 &&
      (usual_width(rows) > 3 || whole.size() < 4))
    return 0;
  for (const auto [name, letter] : kSeparators) {
    // After a name, any mark but a space is that of a list or a decimal.
    const auto parts_once = [&](const SampleRow& row) {
      const auto marks = std::ranges::count(row[0], letter);
      const std::string_view next = row[1];
      if (has(row.line, "\"") || has(row[0], ", ") || marks + std::ranges::count(next, letter) != 1)
        return false;
      return marks == 1 ? loose_number(next).has_value() || letter != ' '
                        : letter == ' ' && loose_number(next.substr(next.find(' ') + 1));
    };
    if (!std::ranges::all_of(rows, parts_once)) continue;
    dialect.second = letter;
    const std::vector<SampleRow> parted = try_sample(input, start, dialect, kSampleRows);
    const Overlap ends = overlap(parted, 0, 1);
    if (ends.share >= 0.1) return letter;
    // The first rows of a sorted list have few sources, which are seldom among their targets.
    const bool sorted =
        contents(rows, 0).distinct && 2 * contents(parted, 0).values.size() <= parted.size();
    if (!sorted && ends.shared < 2) continue;
    if (letter != ' ' || dialect.separator != '\t') return ends.shared > 0 ? letter : 0;
    throw Question{rows[0].place,
                   in_quotes(rows[0].line) + " may have two cells or three",
                   {{"cells parted by spaces too", {{"separator", "space"}}},
                    {"names with spaces", {{"separator", "tab"}}}}};
  }
  return 0;
}

}  // namespace

Dialect find_dialect(const Input& input, const TableKind& kind, const Values& options) {
  const Place start = after_skipped_lines(input, options);
  Dialect dialect{.comments = options.is("comments", "no") ? Comments::none : Comments::all,
                  .is_name = kind.is_name};
  const std::vector<SampleRow> words = try_sample(input, start, dialect);
  // If every line begins like a comment, the lines begin with #tags.
  if (std::string_view text = input.text().substr(start);
      !options.contains("comments") && take_content(text, "#%").empty())
    dialect.comments = Comments::spaced;
  dialect.tuples =
      !words.empty() &&
      std::ranges::all_of(Sample(words).subspan(words.size() / 2), [&](const SampleRow& row) {
        return row[0].find_first_of("([") == 0 &&
               row.line.find_first_of(")]") != std::string_view::npos && !kind.is_name(row[0]);
      });
  const auto* given = std::ranges::find_if(
      kSeparators, [&](Separator separator) { return options.is("separator", separator.name); });
  dialect.separator =
      given != kSeparators.end() ? given->letter : find_separator(input, start, kind, dialect);
  if (kind.is_data) return dialect;
  if (!options.contains("comments") && has_tags(input, start, dialect.separator))
    dialect.comments = Comments::spaced;
  if (given == kSeparators.end() && dialect.separator != ' ')
    dialect.second = second_separator(input, start, dialect);
  return dialect;
}

}  // namespace netfray::io
