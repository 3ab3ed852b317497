// Matrix Market: a banner, the size, then entries by coordinate or as a whole array by columns.

#include <string>
#include <vector>

#include "io/formats.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

class MatrixMarketReader : Reader {
 public:
  using Reader::Reader;

  void read() {
    read_banner();
    const std::string_view comments = rest_;
    std::string_view size = take_content(rest_, "%");
    size_place_ = input_.place(size);
    rows_ = input_.node_count(take_word(size));
    columns_ = input_.node_count(take_word(size));
    if (symmetry_ != "general" && rows_ != columns_)
      input_.fail(size_place_, "a {} matrix must be square, not {} by {}", symmetry_, rows_,
                  columns_);
    const std::string_view above = comments.substr(0, size_place_ - input_.place(comments));
    name_nodes(above);
    if (!bipartite_)
      builder_.list_as(symmetry_ != "general"        ? Listing::edges
                       : has(above, kDirectedMatrix) ? Listing::arcs
                                                     : Listing::matrix);
    if (dense_) builder_.set_full();
    if (field_ != "pattern") builder_.set_weights("the matrix's values");
    if (field_ == "complex" && builder_.needs_values())
      input_.fail(0, "complex values cannot be weights; leave out {}", builder_.values_option());

    if (dense_) {
      read_array();
    } else {
      read_coordinates(input_.count(take_word(size), "the number of entries", 0, kMaxEdges));
    }
    if (const std::string_view more = take_content(rest_, "%"); !more.empty()) {
      input_.fail(input_.place(more), "an entry too many for the size on {}",
                  input_.locate(size_place_));
    }
    for (Count i = 0; i < rows_; ++i) row(i);
    for (Count j = 0; j < columns_ && bipartite_; ++j) column(j);
    if (zeros_ > 0) builder_.note(counted(zeros_, "stored zero") + " read as no edge");
    if (stray_values_) builder_.note("values ignored, since the banner says pattern, not real");
  }

 private:
  void read_banner() {
    const std::string_view line = take_content(rest_, "");
    const std::string banner = lowercase(line);
    std::string_view words = banner;
    const bool marked = is_one_of(take_word(words), {"%%matrixmarket", "%matrixmarket"}) &&
                        take_word(words) == "matrix";
    const std::string_view layout = take_word(words);
    dense_ = layout == "array";
    field_ = take_word(words);
    symmetry_ = take_word(words);
    if (!marked || !is_one_of(layout, {"coordinate", "array"}) ||
        !is_one_of(field_,
                   {"real", "double", "integer", "unsigned-integer", "complex", "pattern"}) ||
        !is_one_of(symmetry_, {"general", "symmetric", "skew-symmetric", "hermitian"}) ||
        (dense_ && field_ == "pattern")) {
      input_.fail(input_.place(line),
                  "{} should be a banner such as \"%%MatrixMarket matrix coordinate real "
                  "general\"; if this is not a Matrix Market file, give --format",
                  in_quotes(line));
    }
  }

  void name_nodes(std::string_view comments) {
    bipartite_ = rows_ != columns_ || options_.flag("bipartite");
    if (bipartite_) {
      if (symmetry_ != "general")
        input_.fail(0, "--bipartite needs a general matrix, not a {} one", symmetry_);
      builder_.fact("bipartite", true);
      return builder_.note(
          fmt::format("{} rows and {} columns are different nodes", rows_, columns_));
    }
    if (options_.flag("keep_ids")) return;
    while (!comments.empty()) {
      const std::string_view line = trimmed(take_line(comments));
      if (line == kNamesFromZero) first_number_ = 0;
      if (!line.starts_with(kRowName)) continue;
      const Place place = input_.place(line);
      named_.push_back(builder_.node(percent_decoded(line.substr(kRowName.size())), place));
      if (builder_.names().size() < named_.size()) input_.fail(place, "this name is given twice");
    }
    if (!named_.empty() && named_.size() != rows_) {
      input_.fail(size_place_, "{} rows, but {} above; --keep-ids ignores the names", rows_,
                  counted(named_.size(), "name"));
    }
  }

  Handle row(Count i) {
    if (bipartite_) return builder_.node(fmt::format("{}{}", kRowPrefix, i + 1), size_place_);
    return named_.empty() ? builder_.node(first_number_ + i) : named_[i];
  }
  Handle column(Count j) {
    if (!bipartite_) return row(j);
    return builder_.node(fmt::format("{}{}", kColumnPrefix, j + 1), size_place_);
  }

  std::string_view take_entry() {
    const std::string_view line = take_content(rest_, "%");
    if (line.empty()) {
      input_.fail(size_place_, "the file ends after {} of the entries that this size calls for",
                  entries_);
    }
    ++entries_;
    return line;
  }

  void read_coordinates(Count entries) {
    while (entries_ < entries) {
      std::string_view line = take_entry();
      const Count i = input_.count(take_word(line), "the row", 1, rows_);
      const Count j = input_.count(take_word(line), "the column", 1, columns_);
      add(i - 1, j - 1, line);
    }
  }

  void read_array() {
    for (Count j = 0; j < columns_; ++j) {
      const Count top = symmetry_ == "general" ? 0 : symmetry_ == "skew-symmetric" ? j + 1 : j;
      for (Count i = top; i < rows_; ++i) add(i, j, take_entry());
    }
  }

  double take_value(std::string_view& values) const {
    const std::string_view word = take_word(values);
    if (const std::optional<double> value = parse_number(word)) return *value;
    std::string fortran = lowercase(word);
    std::ranges::replace(fortran, 'd', 'e');
    if (const std::optional<double> value = parse_number(fortran)) return *value;
    input_.fail(input_.place(word), "the value is {}, but must be a number", or_missing(word));
  }

  void add(Count i, Count j, std::string_view values) {
    const Place place = input_.place(values);
    const double value = field_ == "pattern" ? 1 : take_value(values);
    const double imaginary = field_ == "complex" ? take_value(values) : 0;
    // Network Repository has files that say "pattern" and give values all the same.
    stray_values_ |= field_ == "pattern" && !values.empty();
    if (field_ != "pattern" && !values.empty())
      input_.fail(place, "{} is too much for one {} entry", in_quotes(values), field_);
    // A length that is stored as zero is refused, as in an edge list.
    const bool stored_length = !dense_ && options_.is("weights", "length");
    if (value != 0 || imaginary != 0 || stored_length) {
      builder_.see_entry(i, j);
      builder_.edge(row(i), column(j), value, place);
    } else if (!dense_) {
      ++zeros_;
    }
  }

  std::string_view rest_ = input_.text();
  bool dense_ = false;
  std::string field_;
  std::string symmetry_;
  Place size_place_ = 0;
  Count rows_ = 0;
  Count columns_ = 0;
  bool bipartite_ = false;
  Count first_number_ = 1;
  std::vector<Handle> named_;
  Count entries_ = 0;
  Count zeros_ = 0;
  bool stray_values_ = false;
};

}  // namespace

void read_matrix_market(Builder& builder) { MatrixMarketReader(builder).read(); }

}  // namespace netfray::io
