#include "io/dl_header.hpp"

#include <array>

#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

struct DlFormat {
  std::string_view name;
  std::string_view short_name;
  DlHeader::Layout layout;
};

constexpr std::array<DlFormat, 5> kDlFormats{{{"fullmatrix", "fm", DlHeader::full},
                                              {"upperhalf", "uh", DlHeader::upper_half},
                                              {"lowerhalf", "lh", DlHeader::lower_half},
                                              {"edgelist", "el", DlHeader::edge_list},
                                              {"nodelist", "nl", DlHeader::node_list}}};

// Unlike a label, a keyword also ends at a colon.
std::string_view take_keyword(std::string_view& text) {
  constexpr std::string_view kBetween = " \t\n,;=:";
  text.remove_prefix(std::min(text.find_first_not_of(kBetween), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(kBetween));
  text.remove_prefix(word.size());
  return word;
}

// Whether the text goes on with a phrase, and not with one more label.
bool opens_phrase(std::string_view text) {
  const std::string first = lowercase(take_keyword(text));
  if (trimmed(text).starts_with(':')) return is_one_of(first, {"data", "labels"});
  if (trimmed(text).starts_with('=')) return is_one_of(first, {"format", "diagonal", "nm"});
  const std::string second = lowercase(take_keyword(text));
  return first.empty() || (first == "labels" && second == "embedded") ||
         (first == "diagonal" && is_one_of(second, {"present", "absent"})) ||
         (second == "labels" && is_one_of(first, {"row", "col", "column", "matrix", "level"}));
}

class DlHeaderReader {
 public:
  explicit DlHeaderReader(const Input& input) : input_(input) {}

  DlHeader read() {
    if (lowercase(take_keyword(rest_)) != "dl")
      input_.fail(0, "the first word must be DL; if this is not UCINET DL, give --format");
    for (std::string_view word; lowercase(word = take_keyword(rest_)) != "data";) read_phrase(word);
    if (header_.rows.size == 0 || header_.columns.size == 0)
      input_.fail(input_.place(rest_), "N, or NR and NC, must come before DATA:");
    header_.data = after_colon(rest_);
    return header_;
  }

 private:
  static std::string_view after_colon(std::string_view text) {
    return trimmed(text).starts_with(':') ? text.substr(text.find(':') + 1) : text;
  }

  bool take(std::string_view keyword) {
    std::string_view after = rest_;
    if (lowercase(take_keyword(after)) != keyword) return false;
    rest_ = after;
    return true;
  }

  void read_phrase(std::string_view word) {
    const std::string key = lowercase(word);
    if (is_one_of(key, {"n", "nr", "nc"})) {
      const Count size = input_.node_count(take_keyword(rest_));
      if (key != "nc") header_.rows = {size, {}, header_.rows.embedded};
      if (key != "nr") header_.columns = {size, {}, header_.columns.embedded};
      header_.square = key == "n";
    } else if (key == "nm") {
      header_.matrices = input_.count(take_keyword(rest_), "NM", 1, input_.text().size());
    } else if (key == "format") {
      read_format(take_keyword(rest_));
    } else if (key == "diagonal") {
      header_.diagonal = !take("absent");
      if (header_.diagonal) take("present");
    } else if (key == "labels" ||
               (is_one_of(key, {"row", "col", "column", "matrix", "level"}) && take("labels"))) {
      read_labels(is_one_of(key, {"labels", "row"}), is_one_of(key, {"labels", "col", "column"}));
    } else if (key.empty()) {
      input_.fail(input_.place(word), "the file ends before DATA:; it may be cut short");
    } else {
      input_.fail(input_.place(word), "{} is not N, NR, NC, NM, FORMAT, DIAGONAL, LABELS or DATA",
                  in_quotes(word));
    }
  }

  void read_format(std::string_view word) {
    std::string name = lowercase(word);
    if (name.ends_with('1') || name.ends_with('2')) {
      header_.modes = name.back() - '0';
      name.pop_back();
    }
    for (const DlFormat& format : kDlFormats) {
      if (name == format.name || name == format.short_name)
        return void(header_.layout = format.layout);
    }
    input_.fail(input_.place(word),
                "the format is {}; export it as a full or half matrix, an edge list or a node list",
                or_missing(word));
  }

  void read_labels(bool of_rows, bool of_columns) {
    if (!trimmed(rest_).starts_with(':') && take("embedded")) {
      header_.rows.embedded |= of_rows;
      header_.columns.embedded |= of_columns;
      return;
    }
    rest_ = after_colon(rest_);
    const std::string_view start = rest_;
    List labels;
    while (!opens_phrase(rest_)) labels.emplace_back(*take_dl_word(rest_));
    const Count size = (of_rows ? header_.rows : header_.columns).size;
    if ((!of_rows && !of_columns) || labels.empty()) return;
    if (labels.size() > size) {
      // A label on each line may have spaces without quotes.
      List lines;
      std::string_view block = start.substr(0, start.size() - rest_.size());
      for (std::string_view line; !(line = take_content(block, "")).empty();)
        lines.emplace_back(line);
      if (lines.size() == size) labels = std::move(lines);
    }
    if (labels.size() != size || (of_columns && size != header_.columns.size)) {
      input_.fail(input_.place(start), "{} for a size of {}; quote those that hold spaces",
                  counted(labels.size(), "label"), size);
    }
    if (of_rows) header_.rows.labels = labels;
    if (of_columns) header_.columns.labels = labels;
  }

  const Input& input_;
  std::string_view rest_ = input_.text();
  DlHeader header_;
};

}  // namespace

std::optional<std::string_view> take_dl_word(std::string_view& text) {
  constexpr std::string_view kBetween = " \t\n,;";
  text.remove_prefix(std::min(text.find_first_not_of(kBetween), text.size()));
  if (text.empty()) return std::nullopt;
  const std::size_t close = text[0] == '"' ? text.find_first_of("\"\n", 1) : std::string_view::npos;
  const bool quoted = close != std::string_view::npos && text[close] == '"';
  const std::string_view word = text.substr(0, quoted ? close + 1 : text.find_first_of(kBetween));
  text.remove_prefix(word.size());
  return quoted ? trimmed(word.substr(1, close - 1)) : word;
}

bool opens_as_dl(std::string_view text) {
  std::string_view line = take_content(text, "");
  return lowercase(take_keyword(line)) == "dl" && (has(line, "=") || take_keyword(line).empty());
}

DlHeader read_dl_header(const Input& input) { return DlHeaderReader(input).read(); }

}  // namespace netfray::io
