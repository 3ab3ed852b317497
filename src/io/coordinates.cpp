#include "io/coordinates.hpp"

#include <cmath>

#include "core/text.hpp"
#include "io/names.hpp"
#include "io/table.hpp"
#include "io/words.hpp"

namespace netfray::io {
namespace {

constexpr double kLeastKappa = 1e-20;
constexpr double kGreatestKappa = 1e20;
constexpr std::string_view kCoordinatesForm =
    "a row is a name, kappa, theta and perhaps a radius; on a sphere, a name, kappa, a radius and "
    "the 3 or 4 components of a position";
constexpr std::array<std::string_view, 5> kVertexTitles{"vertex", "node", "name", "label", "id"};
constexpr std::string_view kTotalRowNames[] = {
    "total",  "totals",   "grand total", "subtotal", "sum",  "mean",   "average", "count", "summe",
    "gesamt", "ergebnis", "totale",      "somme",    "suma", "totaal", "合计",    "合計"};

struct CoordinateColumns {
  std::size_t name = 0;
  std::size_t kappa = 1;
  std::vector<std::size_t> position{};  ///< theta, or the components on a sphere
};

bool is_coordinates_header(const SampleRow& row) {
  const std::string line = lowercase(row.line);
  return (has(line, "kappa") || has(line, "theta")) && row.numbers() == 0 &&
         std::ranges::find_first_of(row.cells, kVertexTitles, {}, lowercase) != row.cells.end();
}

bool is_coordinates_row(const SampleRow& row) { return row.numbers() >= 2; }

std::optional<CoordinateColumns> columns_by_count(std::size_t count) {
  if (count == 3 || count == 4) return {{.position = {2}}};
  if (count == 6) return {{.position = {3, 4, 5}}};
  if (count == 7) return {{.position = {3, 4, 5, 6}}};
  return std::nullopt;
}

std::optional<CoordinateColumns> columns_by_title(std::vector<std::string> titles) {
  for (std::string& title : titles) title = lowercase(title);
  const auto titled = [&](const std::vector<std::string_view>& words) {
    std::vector<std::size_t> found;
    for (std::size_t c = 0; c < titles.size(); ++c) {
      const auto matches = [&](std::string_view word) {
        return word.size() > 2 ? has(titles[c], word) : titles[c] == word;
      };
      if (std::ranges::any_of(words, matches)) found.push_back(c);
    }
    return found;
  };
  const std::vector<std::size_t> name = titled({kVertexTitles.begin(), kVertexTitles.end()});
  const std::vector<std::size_t> kappa = titled({"kappa", "κ"});
  std::vector<std::size_t> position = titled({"theta", "angle", "θ"});
  if (position.size() != 1) {
    position = titled({"pos", "x", "y", "z", "w"});
    if (position.size() != 3 && position.size() != 4) return std::nullopt;
  }
  if (kappa.size() != 1) return std::nullopt;
  const std::size_t first_number = std::min(kappa[0], position[0]);
  if (!name.empty()) return CoordinateColumns{name[0], kappa[0], position};
  if (first_number == 0) return std::nullopt;
  // A data frame puts its own row numbers first, with no title.
  return CoordinateColumns{titles[0].empty() && first_number > 1 ? 1U : 0U, kappa[0], position};
}

class CoordinatesReader {
 public:
  explicit CoordinatesReader(const Input& input) : input_(input) {
    rows_.on_comment = [this](std::string_view line) { read_comment(line); };
  }

  Coordinates read() {
    if (table_.sample.empty()) input_.fail("there are no nodes; {}", kCoordinatesForm);
    while (rows_.next()) {
      if (rows_.place() >= table_.data_place()) {
        read_row();
      } else if (rows_.cells()[0].starts_with('#')) {  // a spreadsheet's quotes hid it
        read_comment(rows_.cells()[0]);
      }
    }
    const bool counted = settings_.contains("nb. vertices");
    if (total_row_ && (!counted || settings_.real("nb. vertices") != handles_.size())) {
      input_.fail(*total_row_,
                  "this looks like a spreadsheet's total, and not a node; delete the row, or if it "
                  "is a node, count them all in a first line: # nb. vertices: {}",
                  handles_.size());
    }
    if (counted && settings_.real("nb. vertices") != handles_.size()) {
      input_.fail("the header counts {} vertices, but there are {}; is the file cut short?",
                  settings_.real("nb. vertices"), handles_.size());
    }
    names_.respell_reals();
    if (names_.size() != handles_.size())
      input_.fail("a node has two rows, under names such as 1 and 1.0; keep one");
    std::vector<std::string> names = names_.settle();
    renumber(space_.kappa);
    renumber(space_.angle);
    renumber(space_.direction);
    renumber(given_);
    space_.connection = {static_cast<int>(on_sphere() ? columns_.position.size() - 1 : 1)};
    space_.kappa0 = std::ranges::min(space_.kappa);
    if (settings_.contains("kappa_min"))
      space_.kappa0 = std::clamp(settings_.real("kappa_min"), kLeastKappa, space_.kappa0);
    settings_.erase("kappa_min");
    settings_.erase("nb. vertices");
    return {std::move(space_), std::move(names), std::move(settings_), input_.sha256(),
            std::move(given_)};
  }

 private:
  bool on_sphere() const { return columns_.position.size() > 1; }

  double coordinate(std::string_view what, std::string_view cell) {
    if (const std::optional<double> value = decimals_.read_ungrouped(cell)) return *value;
    const bool mixed = loose_number(cell) && has(";\t", {&table_.dialect.separator, 1});
    input_.fail(rows_.place(), "{} is {}, but {}", what, in_quotes(cell),
                mixed ? "other numbers have another decimal mark" : "must be a number such as 1.5");
  }

  // Takes a setting such as "#  - beta: 2.5", or Mercator's titles, which are always spaced.
  void read_comment(std::string_view line) {
    std::string text = lowercase(line);
    std::ranges::replace(text, table_.dialect.separator, ' ');
    text.erase(0, text.find_first_not_of("#%- \t"));
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos && rows_.place() < table_.data_place()) {
      SampleRow words{rows_.place(), line};
      for (std::string_view rest = text, word; !(word = take_word(rest)).empty();)
        words.cells.emplace_back(word);
      if (is_coordinates_header(words) && (!table_.header || table_.header->place < words.place))
        table_.header = words;
    }
    const std::string key(trimmed(text.substr(0, colon)));
    if (colon == std::string::npos ||
        !is_one_of(key, {"alpha", "beta", "mu", "kappa_min", "nb. vertices"}))
      return;
    const std::string_view cell = trimmed(std::string_view(text).substr(colon + 1));
    const std::optional<double> value = loose_number(cell);
    if (!value)
      input_.fail(rows_.place(), "{} is {}, but must be a number such as 1.5", key,
                  in_quotes(cell));
    if (settings_.emplace(key, *value).first->second != Value(*value))
      input_.fail(rows_.place(), "{} has another value above; keep one", key);
  }

  // Titles that fit the rows must say what the columns hold.
  CoordinateColumns find_columns() {
    List titles = table_.header ? table_.header->cells : List();
    while (!titles.empty() && titles.back().empty()) titles.pop_back();
    table_.width = std::min(usual_width(table_.sample), std::max(table_.width, titles.size()));
    if (titles.size() + 1 == table_.width) titles.emplace(titles.begin());  // over R's row names
    const bool titled = table_.header && titles.size() == table_.width;
    if (const auto columns = titled ? columns_by_title(titles) : columns_by_count(table_.width))
      return *columns;
    if (!titled)
      input_.fail(rows_.place(), "this row has {} columns; {}", table_.width, kCoordinatesForm);
    input_.fail(table_.header->place,
                "the titles must have a name, one kappa and one theta, or on a sphere pos1, pos2 "
                "and so on in place of theta");
  }

  void read_row() {
    if (handles_.empty()) columns_ = find_columns();
    const Cells& cells = rows_.cells();
    if (!table_.fits(cells))
      input_.fail(rows_.place(), "this row has {} columns, but others have {}", cells.size(),
                  table_.width);
    const std::string_view name = cells[columns_.name];
    if (name.empty()) input_.fail(rows_.place(), "the node has no name");
    if (std::ranges::count(kTotalRowNames, as_word(name.substr(0, name.find(':')))) > 0)
      total_row_ = rows_.place();
    handles_.push_back(names_.add(name));
    const double kappa = space_.kappa.emplace_back(coordinate("kappa", cells[columns_.kappa]));
    if (names_.size() < handles_.size())
      input_.fail(rows_.place(), "the node {} has a row already", in_quotes(name));
    if (kappa < kLeastKappa || kappa > kGreatestKappa) {
      input_.fail(rows_.place(), "kappa is {}, but must be from {} to {}", kappa, kLeastKappa,
                  kGreatestKappa);
    }
    Direction& position = given_.emplace_back();
    for (std::size_t k = 0; k < columns_.position.size(); ++k)
      position[k] = coordinate(on_sphere() ? "a position" : "theta", cells[columns_.position[k]]);
    if (on_sphere()) {
      space_.direction.push_back(direction(position));
    } else {
      space_.angle.push_back(angle(position[0]));
    }
  }

  Count angle(double theta) const {
    if (std::abs(theta) > 4 * std::numbers::pi)
      input_.fail(rows_.place(), "theta is {}, but must be in radians, from 0 to 2 pi", theta);
    return angle_of(theta);
  }

  Direction direction(Direction position) {
    double square = 0;
    for (const double component : position) square += component * component;
    const double length = std::sqrt(square);
    if (space_.direction.empty()) radius_ = length;
    if (!std::isnormal(square) || std::abs(length / radius_ - 1) > 0.05) {
      input_.fail(rows_.place(), "the positions must lie on one sphere around 0; {}",
                  kCoordinatesForm);
    }
    for (double& component : position) component /= length;
    return position;
  }

  // From the order of the rows to that of the nodes.
  template <class T>
  void renumber(std::vector<T>& values) const {
    const std::vector<T> by_row = values;
    for (Count i = 0; i < by_row.size(); ++i) values[names_.node(handles_[i])] = by_row[i];
  }

  const Input& input_;
  TextTable table_ = open_table(input_, {is_coordinates_header, is_coordinates_row});
  CoordinateColumns columns_;
  RowReader rows_ = table_.rows_from(0);
  Decimals decimals_{input_, {}, table_.dialect.separator};
  Names names_{input_.text().size()};
  double radius_ = 0;
  Values settings_;
  std::vector<Handle> handles_;
  HiddenSpace space_;
  std::vector<Direction> given_;
  std::optional<Place> total_row_;
};

}  // namespace

Coordinates read_coordinates(const Input& input) { return CoordinatesReader(input).read(); }

}  // namespace netfray::io
