// Networks in the colours of what befalls their nodes or links, in the first realization.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/charts.hpp"
#include "report/csv.hpp"
#include "report/pictures.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

constexpr std::size_t kMostMaps = 3;  // of one table
constexpr std::size_t kMostSliderSteps = 201;

// The rows of one network and analysis.
using Rows = std::span<const RowView>;

struct Map {
  std::string title{};
  std::string caption{};
  Paint paint{};
  Panel beside{};
  std::vector<SliderStep> steps{};
};

Painted painted(const RowView& row, std::string value) {
  const bool link = !row.text("target").empty();
  return {row.text(link                       ? "source"
                   : row.text("node").empty() ? "group"
                                              : "node"),
          row.text("target"), std::move(value)};
}

// Cuts the numbers from `first` to `last` into grades of equal length.
class Stretches {
 public:
  Stretches(std::size_t first, std::size_t last)
      : first_(first), last_(last), length_((last - first) / kMostGrades + 1) {}

  std::size_t grade(std::size_t number) const { return (number - first_) / length_; }

  List labels(std::string_view noun) const {
    List all;
    for (std::size_t from = first_; from <= last_; from += length_) {
      const std::size_t to = std::min(from + length_ - 1, last_);
      all.push_back(from == to ? fmt::format("{} {}", noun, from)
                               : fmt::format("{}s {}–{}", noun, from, to));
    }
    return all;
  }

 private:
  std::size_t first_;
  std::size_t last_;
  std::size_t length_;
};

std::size_t count_in(const RowView& row, const char* column) {
  return static_cast<std::size_t>(std::clamp(row.real(column).value_or(0), 0.0, 1e15));
}

// Those that agree with this one in the columns.
std::vector<RowView> like(const RowView& model, Rows rows, const List& columns) {
  std::vector<RowView> kept;
  std::ranges::copy_if(rows, std::back_inserter(kept), [&](const RowView& row) {
    return std::ranges::all_of(
        columns, [&](const std::string& column) { return row.text(column) == model.text(column); });
  });
  return kept;
}

Map drops_map(const Saved& saved, Rows rows) {
  const double most = rows.front().real("efficiency_drop").value_or(0);
  if (most <= 0 || saved.analysis("vulnerability", rows.front()).contains("group_by")) return {};
  Map map{"Critical places", "Coloured by the efficiency that is lost with each alone."};
  const std::array<double, kMostGrades> bounds{most / 2, most / 4, most / 8, most / 16, most / 32};
  for (const double bound : bounds) map.paint.grades.push_back(fmt::format("loss ≥ {:.2g}", bound));
  for (const RowView& row : rows) {
    const double drop = row.real("efficiency_drop").value_or(0);
    Painted& item = map.paint.items.emplace_back(painted(row, "loss " + rounded(drop)));
    if (drop >= bounds.back())
      item.grade = std::ranges::count_if(bounds, [&](double bound) { return drop < bound; });
  }
  return map;
}

Paint in_order(Rows rows, const char* column, std::string_view noun) {
  const Stretches stretches(1, std::max<std::size_t>(count_in(rows.back(), column), 1));
  Paint paint{stretches.labels(noun)};
  for (const RowView& row : rows) {
    const std::size_t number = count_in(row, column);
    if (number == 0 || stretches.grade(number) >= paint.grades.size()) continue;
    paint.items.push_back(painted(row, fmt::format("{} {}", noun, number)));
    paint.items.back().grade = stretches.grade(number);
  }
  return paint;
}

Map repairs_map(const Saved& /*saved*/, Rows rows) {
  const RowView& first = rows.front();
  return {"Order of repair",
          fmt::format("After {} damage, in the order {}.", in_words(first.text("strategy")),
                      in_words(first.text("repair_by"))),
          in_order(like(first, rows, {"strategy", "repair_by"}), "repaired", "repair")};
}

Map new_links_map(const Saved& /*saved*/, Rows rows) {
  return {"New links", "In the order in which they are chosen.", in_order(rows, "added", "link")};
}

Map cascade_map(const Saved& /*saved*/, Rows all) {
  const List scenario{"strategy", "trigger", "trigger_source", "trigger_target", "tolerance"};
  std::map<List, std::size_t> sizes;
  const RowView* worst = all.data();
  for (std::size_t most = 0; const RowView& row : all) {
    List key;
    for (const std::string& column : scenario) key.push_back(row.text(column));
    if (++sizes[key] > most) most = sizes[key], worst = &row;
  }
  const std::vector<RowView> rows = like(*worst, all, scenario);
  const std::size_t last = std::min(count_in(rows.back(), "round"), rows.size());
  if (last == 0) return {};
  const Stretches stretches(0, last);
  Map map{
      "The largest cascade",
      fmt::format("At the tolerance {}, coloured by the round of failure. Round 0 is the trigger.",
                  worst->text("tolerance")),
      {stretches.labels("round")},
      {"", {"round"}, {"failed so far"}, {Curve{}}},
      {{0, "intact"}}};
  std::vector<double> failed(last + 1);
  for (const RowView& row : rows) {
    const std::size_t round = std::min(count_in(row, "round"), last);
    Painted& item =
        map.paint.items.emplace_back(painted(row, fmt::format("fails in round {}", round)));
    item.grade = stretches.grade(round);
    item.gone_at = round + 1;
    ++failed[round];
  }
  for (double round = 0, sum = 0; const double more : failed) {
    map.beside.curves[0].points.push_back({round, sum += more});
    map.steps.push_back({round, fmt::format("round {}: {} failed", round, rounded(sum))});
    ++round;
  }
  return map;
}

// Of the analysis that this row is from; null if its orders were not saved.
std::optional<RowView> strongest_attack(const Saved& saved, const RowView& own) {
  std::optional<RowView> best;
  for (const RowView& row : saved.rows("robustness")) {
    if (row.network() != own.network() || row.text("analysis") != own.text("analysis")) continue;
    if (!best || row.real("robustness").value_or(1) < best->real("robustness").value_or(1))
      best = row;
  }
  return best;
}

Map attack_map(const Saved& saved, Rows all) {
  const std::optional<RowView> best = strongest_attack(saved, all.front());
  if (!best) return {};
  const auto file =
      saved.folder / "orders" / std::filesystem::path(best->text("order_file")).filename();
  std::vector<RowView> rows = like(*best, all, {"strategy"});
  const List usual{"giant_fraction", "global_efficiency_original_n", "global_efficiency", "edges"};
  const auto y = std::ranges::find_if(
      usual, [&](const std::string& column) { return all.front().real(column).has_value(); });
  if (rows.size() < 3 || y == usual.end() || !std::filesystem::is_regular_file(file)) return {};
  // Once the network is in pieces there is nothing more to see.
  while (rows.size() > 3 && rows.end()[-2].real(*y) < 0.02 * rows.front().real(*y).value_or(0))
    rows.pop_back();
  rows = thinned(std::move(rows), kMostSliderSteps);
  const Table order = read_table(file, {"node", "source", "target"});
  const std::size_t last = std::min(count_in(rows.back(), "removed"), order.rows.size());
  if (last == 0) return {};

  const Stretches stretches(1, last);
  Map map{"Step by step",
          fmt::format("The strategy is {}, and the colour tells when each goes.",
                      in_words(best->text("strategy"))),
          {stretches.labels("removal")},
          {"", {"number removed"}, {in_words(*y)}, {Curve{.mark = Mark::line}}}};
  for (const RowView& row : rows) {
    const Point point{row.real("removed").value_or(0), row.real(*y).value_or(0)};
    while (map.paint.items.size() < std::min(count_in(row, "removed"), last)) {
      const std::size_t number = map.paint.items.size() + 1;
      Painted& item = map.paint.items.emplace_back(
          painted({&order, &order.rows[number - 1]}, fmt::format("removal {}", number)));
      item.grade = stretches.grade(number);
      item.gone_at = map.steps.size();
    }
    map.beside.curves[0].points.push_back(point);
    map.steps.push_back({point.x, fmt::format("{} removed: {} {}", rounded(point.x), in_words(*y),
                                              rounded(point.y))});
  }
  return map;
}

struct MapKind {
  std::string_view table;
  const char* rows;
  bool needs_places;
  Map (*make)(const Saved&, Rows);
};

constexpr MapKind kMapKinds[] = {{"attack", "attack", false, attack_map},
                                 {"cascade", "cascade_failures", false, cascade_map},
                                 {"vulnerability", "vulnerability", true, drops_map},
                                 {"repair", "repair", true, repairs_map},
                                 {"reinforce", "reinforce", true, new_links_map}};

Figure figure_of(Map map, const Picture& picture, const std::string& network) {
  Figure figure{"",
                map.title + ": " + network,
                map.caption,
                {picture.panel(map.paint)},
                std::move(map.steps)};
  extend(figure.caption, picture.remark(), " ");
  if (!map.beside.curves.empty()) figure.panels.push_back(std::move(map.beside));
  return figure;
}

}  // namespace

std::vector<Figure> maps_of(const Saved& saved, Album& album, std::string_view table) {
  const MapKind* const kind = std::ranges::find(kMapKinds, table, &MapKind::table);
  if (kind == std::end(kMapKinds) ||
      !std::filesystem::exists(saved.folder / fmt::format("{}.csv", kind->rows)))
    return {};
  std::vector<Figure> figures;
  saved.for_each_realization(kind->rows, [&](const Table& part) {
    const std::vector<RowView> rows = rows_of(part);
    const SavedNetwork& network = saved.networks[rows.front().network()];
    if (rows.front().real("realization") != 1 || !network.pool.empty() ||
        figures.size() == kMostMaps)
      return;
    const Picture* const picture = album.find(rows.front().network(), Picture::Layout::map);
    if (picture == nullptr || (kind->needs_places && picture->layout() == Picture::Layout::springs))
      return;
    for (std::set<std::string> analyses; const RowView& row : rows) {
      if (figures.size() == kMostMaps || !analyses.insert(row.text("analysis")).second) continue;
      Map map = kind->make(saved, like(row, rows, {"analysis"}));
      if (map.paint.items.empty() || !album.take_room(*picture)) continue;
      std::string whose = network.label();
      extend(whose, row.text("analysis"));
      figures.push_back(figure_of(std::move(map), *picture, whose));
      if (network.realizations > 1)
        extend(figures.back().caption, "This is the first realization.", " ");
    }
  });
  return figures;
}

}  // namespace netfray::report
