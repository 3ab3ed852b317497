// Which figures a report has: those that the config describes, and the usual ones.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/charts.hpp"
#include "report/pictures.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

Values described(std::string title, std::string table, std::string caption, Values more = {}) {
  more.insert({{"title", std::move(title)},
               {"table", std::move(table)},
               {"caption", std::move(caption)},
               {"baseline", true}});
  return more;
}

// Analyses whose figures have one title share them.
void add_declared(const Saved& saved, bool joined, std::vector<Values>& usual) {
  for (const Values& analysis : saved.config.analyses) {
    for (const TableSchema& table :
         find_named("kind", analysis.text("kind"), analysis_kinds()).tables) {
      if (table.plot == nullptr || table.plot(analysis).joined != joined) continue;
      for (Values figure : table.plot(analysis).figures) {
        figure.insert(
            {{"table", table.name}, {"baseline", true}, {"usual", true}, {"analyses", List{}}});
        auto same = std::ranges::find(usual, figure.text("title"),
                                      [](const Values& other) { return other.text("title"); });
        if (same == usual.end()) same = usual.insert(same, figure);
        same->merge(figure);  // a caption that only a later one has
        std::get<List>(same->at("analyses")).push_back(saved.label_of(analysis));
      }
    }
  }
}

std::set<double> values_swept(const Saved& saved, const std::string& swept) {
  std::set<double> values;
  for (const SavedNetwork& network : saved.networks) {
    if (!network.sweeps(swept)) continue;
    if (const auto* value = std::get_if<double>(&network.parameters.at(swept)))
      values.insert(*value);
  }
  return values;
}

bool spans_decades(const Saved& saved, const std::string& swept) {
  const std::set<double> values = values_swept(saved, swept);
  return !values.empty() && *values.begin() > 0 && *values.rbegin() >= 100 * *values.begin();
}

void add_sweeps(const Saved& saved, std::vector<Values>& usual) {
  std::set<std::string> keys;
  for (const SavedNetwork& network : saved.networks)
    keys.insert(network.swept.begin(), network.swept.end());
  if (keys.erase("nodes") > 0) {
    usual.push_back(described("Metrics against N", "measure", "Lines are fitted power laws.",
                              {{"log", std::string("both")}}));
    usual.push_back(
        described("Small world or large", "measure",
                  "On these axes a small world, whose paths grow as log N, is a straight line.",
                  {{"y", List{"path_length"}}, {"log", std::string("x")}}));
  }
  for (const std::string& key : keys) {
    if (values_swept(saved, key).size() == 1) continue;
    usual.push_back(described("Metrics against " + key, "measure", "",
                              {{"x", key}, {"log", spans_decades(saved, key) ? "x" : "none"}}));
    usual.push_back(
        described("Against null models, by " + key, "measure",
                  "Each value is divided by its mean over randomized copies with the same degrees.",
                  {{"x", key},
                   {"y", List(std::begin(kNormalized), std::end(kNormalized))},
                   {"usual", true}}));
  }
}

// The saved peak is the whole process's so far, so the least at each size is the nearest to true.
Figure costs(const Saved& saved) {
  Figure figure = chart(saved, {{"table", std::string("timings")}});
  if (figure.panels.empty()) return {};
  std::map<double, double> least;
  for (const RowView& row : saved.rows("timings")) {
    const SavedNetwork& network = saved.networks[row.network()];
    if (!network.sweeps("nodes")) continue;
    double& bytes = least.try_emplace(*row.real("nodes"), INFINITY).first->second;
    bytes = std::min(bytes, network.peak_memory);
  }
  Curve memory{.label = "the whole process", .style = Style{.symbol = 10}};
  for (const auto& [nodes, bytes] : least) memory.points.push_back({nodes, bytes / 1e6});
  figure.panels.push_back({"", figure.panels[0].x, {"peak host memory (MB)", true}, {memory}});
  figure.title = "Time and memory against N";
  extend(figure.caption,
         "Wall time to draw and analyse one realization, which may have shared the processor with "
         "others. Memory is the process's peak when the first network of that size was done, and "
         "so an upper bound.",
         " ");
  return figure;
}

// A curve looks the same in all panels, so where it is too long for symbols in one it has none.
void match_marks(Figure& figure) {
  std::set<std::string> bare;
  for (const Panel& panel : figure.panels) {
    for (const Curve& curve : panel.curves) {
      if (curve.mark == Mark::line) bare.insert(curve.label);
    }
  }
  for (Panel& panel : figure.panels) {
    for (Curve& curve : panel.curves) {
      if (curve.mark == Mark::line_points && bare.contains(curve.label)) curve.mark = Mark::line;
    }
  }
}

Figure figure_from(const Saved& saved, Album& album, const Values& description) {
  Figure figure = description.is("table", "networks") ? pictures(saved, album, description)
                                                      : chart(saved, description);
  figure.title = description.text("title");
  std::string caption = description.contains("caption") ? description.text("caption") : "";
  extend(caption, figure.caption, " ");
  figure.caption = caption;
  return figure;
}

}  // namespace

std::vector<Figure> figures_of(const Saved& saved, List& warnings) {
  Album album(saved);
  std::vector<Figure> figures;
  std::set<std::string> tables_taken;
  for (const Values& description : saved.config.figures) {
    tables_taken.insert(description.text("table"));
    Figure figure = figure_from(saved, album, description);
    const bool pictorial = description.is("table", "networks");
    if (figures.empty() || figures.back().title != figure.title || figure.panels.empty() ||
        figures.back().panels.empty() || figures.back().panels[0].is_picture() != pictorial) {
      figures.push_back(std::move(figure));
      continue;
    }
    std::ranges::move(figure.panels, std::back_inserter(figures.back().panels));
    extend(figures.back().caption, figure.caption, " ");
  }
  const auto add = [&](Figure figure) {
    if (!figure.panels.empty()) figures.push_back(std::move(figure));
  };
  const auto add_usual = [&](const std::vector<Values>& descriptions) {
    for (const Values& description : descriptions) {
      if (!tables_taken.contains(description.text("table")))
        add(figure_from(saved, album, description));
    }
  };
  const auto add_maps = [&](const std::string& table) {
    if (!tables_taken.contains(table)) std::ranges::for_each(maps_of(saved, album, table), add);
  };
  // Curves come first, then maps, and then distributions. A ranking's map is its only figure.
  const std::vector<Values>& analyses = saved.config.analyses;
  if (!analyses.empty() && analyses.front().is("kind", "vulnerability")) {
    add_maps("vulnerability");
    tables_taken.insert("vulnerability");
  }
  std::vector<Values> curves;
  add_declared(saved, true, curves);
  add_sweeps(saved, curves);
  add_usual(curves);
  for (const AnalysisKind& kind : analysis_kinds()) add_maps(std::string(kind.name));
  std::vector<Values> others;
  add_declared(saved, false, others);
  others.push_back(
      described("Networks", "networks", "Larger dots have more links.", {{"usual", true}}));
  add_usual(others);
  add(costs(saved));
  if (album.left_out() > 0)
    warnings.push_back(fmt::format(
        "pictures of large networks left out, to keep the page small: {}", album.left_out()));
  std::ranges::for_each(figures, match_marks);
  return figures;
}

}  // namespace netfray::report
