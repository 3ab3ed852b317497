#include "report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "netfray/metrics.hpp"
#include "report/grouping.hpp"
#include "report/power_law.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

constexpr std::size_t kMostCurvesByTwoKeys = 8;
constexpr std::size_t kMostUnjoined = 4;  // curves of bare points in a panel
constexpr std::size_t kMostSymbols = 40;
constexpr std::size_t kMostPoints = 1001;
constexpr double kFewestNodesLeft =
    10;  // a mean over fewer may leap, as when two linked ones remain
constexpr Style kTheory{.colour = 0x000000, .dash = 1};

bool lists(const Values& description, std::string_view key, const std::string& item) {
  return !description.contains(key) || std::ranges::count(description.list(key), item) > 0;
}

std::string variant_in(const Plot& plot, const RowView& row) {
  std::string variant;
  for (const std::string& column : plot.variants) extend(variant, in_words(row.text(column)));
  return variant;
}

// The first of a kind needs no label, unless it was given a name.
std::string analysis_of(const Saved& saved, std::string_view kind, const RowView& row) {
  const std::string analysis = row.text("analysis");
  const bool tells = !analysis.empty() && (analysis != std::string(kind) + " 1" ||
                                           saved.analysis(kind, row).contains("name"));
  return tells ? analysis : "";
}

// The rows of one curve.
struct Trace {
  std::size_t group;    // of networks
  std::size_t variant;  // a strategy, an analysis or the baseline
  double level;         // of Plot::levels
  auto operator<=>(const Trace&) const = default;
};

class Chart {
 public:
  Chart(const Saved& saved, const Values& description)
      : saved_(saved),
        description_(description),
        table_(description.text("table")),
        kind_(table_ == "timings" ? "" : find_table(table_).first.name),
        plot_(plot_for({})),
        swept_(!plot_.x.empty()            ? ""
               : description.contains("x") ? description.text("x")
                                           : "nodes") {
    const std::vector<RowView> saved_rows = saved.rows(table_);
    const auto first =
        std::ranges::find_if(saved_rows, std::bind_front(&Chart::is_asked_for, this));
    if (first != saved_rows.end()) plot_ = plot_of(*first);
    std::vector<RowView> rows = selected(table_);
    const std::size_t own_rows = rows.size();
    if (description.flag("baseline"))
      std::ranges::copy(selected(table_ + "_randomized"), std::back_inserter(rows));
    const Grouping grouping(saved, rows, swept_);
    const auto& group_of = grouping.group_of;
    groups_ = grouping.names;
    remark_ = grouping.remark;
    const bool one_analysis = std::ranges::all_of(
        rows, [&](const RowView& row) { return row.text("analysis") == rows[0].text("analysis"); });
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const RowView& row = rows[r];
      const auto group = group_of.find(row.network());
      if (group == group_of.end()) continue;
      std::string variant = variant_in(plot_, row);
      if (!one_analysis) extend(variant, analysis_of(saved, kind_, row));
      if (r >= own_rows) extend(variant, "randomized");
      const double level = row.real(plot_.levels).value_or(0);
      levels_.insert(level);
      traces_[{group->second, place_in(variants_, variant), level}].push_back(row);
    }
    const auto levels = thinned<double>({levels_.begin(), levels_.end()}, kMostCurves);
    levels_ = {levels.begin(), levels.end()};
    std::erase_if(traces_, [&](const auto& entry) { return !levels_.contains(entry.first.level); });
    const bool crowded = groups_.size() > 1 && variants_.size() > 1 &&
                         groups_.size() * variants_.size() > kMostCurvesByTwoKeys;
    split_groups_ = !plot_.levels.empty() || (crowded && groups_.size() <= variants_.size());
    split_variants_ = !plot_.levels.empty() || (crowded && !split_groups_);
  }

  Figure figure() const {
    std::vector<std::vector<Panel>> by_column;
    Figure figure{.caption = remark_};
    for (const std::string& y : columns()) {
      if (std::vector<Panel> found = panels(y); !found.empty()) {
        by_column.push_back(std::move(found));
      } else if (description_.contains("y") && !description_.flag("usual")) {
        extend(figure.caption, fmt::format("The results have no {}.", y), " ");
      }
    }
    const auto has_theory = [](const Panel& panel) {
      return panel.curves.back().label == "theory";
    };
    if (description_.flag("usual") && std::ranges::any_of(by_column | std::views::join, has_theory))
      extend(figure.caption, plot_.theory, " ");
    if (has_spikes_)
      extend(figure.caption,
             "Where under ten nodes remain, values above the rest of their curve are left out.",
             " ");
    // In two columns, what is compared stands side by side.
    const std::size_t parts = by_column.empty() ? 0 : by_column[0].size();
    const bool by_part = by_column.size() == 2 && parts % 2 == 1 && by_column[1].size() == parts;
    for (std::size_t p = 0; by_part && p < parts; ++p)
      figure.panels.insert(figure.panels.end(), {by_column[0][p], by_column[1][p]});
    for (std::size_t c = 0; !by_part && c < by_column.size(); ++c)
      std::ranges::copy(by_column[c], std::back_inserter(figure.panels));
    return figure;
  }

 private:
  Plot plot_for(const Values& analysis) const {
    return kind_.empty() ? Plot{.y = {"seconds"}, .log = "both"}
                         : find_table(table_).second.plot(analysis);
  }
  Plot plot_of(const RowView& row) const {
    return plot_for(kind_.empty() ? Values() : saved_.analysis(kind_, row));
  }

  std::string words_for(const std::string& column) const {
    return plot_.words.contains(column) ? plot_.words.at(column) : in_words(column);
  }

  bool is_asked_for(const RowView& row) const {
    const std::string analysis = row.text("analysis");
    return takes(description_, saved_.networks[row.network()]) &&
           lists(description_, "strategies", row.text("strategy")) &&
           (analysis.empty() || lists(description_, "analyses", analysis));
  }

  std::vector<RowView> selected(const std::string& table, bool as_plotted = true) const {
    std::vector<RowView> rows = as_plotted && saved_.plotted.contains(table)
                                    ? saved_.plotted.at(table).views()
                                    : saved_.rows(table);
    std::erase_if(rows, [&](const RowView& row) {
      const SavedNetwork& network = saved_.networks[row.network()];
      return !is_asked_for(row) || !(swept_.empty() || network.sweeps(swept_)) || !x_of(row) ||
             (description_.contains("to") && *x_of(row) > description_.real("to"));
    });
    return rows;
  }

  std::optional<double> x_of(const RowView& row) const {
    if (swept_.empty()) return row.real(plot_.x);
    const auto* value = std::get_if<double>(&saved_.networks[row.network()].parameters.at(swept_));
    return value == nullptr ? std::nullopt : std::optional(*value);
  }

  List columns() const {
    if (description_.contains("y")) return description_.list("y");
    if (!plot_.y.empty()) return plot_.y;
    const Table* table = traces_.empty() ? nullptr : traces_.begin()->second.front().table;
    List all;
    for (const Metric& metric : metrics()) {
      const bool repeats_another =
          metric.name == "nodes_degree_ge2" ||
          (metric.name == "giant_nodes" && table != nullptr && table->find("giant_fraction")) ||
          (metric.name == "global_efficiency_original_n" && plot_.x.empty());
      if (!repeats_another) all.emplace_back(metric.name);
    }
    return all;
  }

  // The spread is one standard deviation, or a lone estimate's own interval. On a logarithmic axis
  // the lower side mirrors the upper, since it might otherwise have no end.
  std::vector<Point> points(const std::vector<RowView>& rows, const std::string& column,
                            bool log = false) const {
    struct Step {
      Moments x, y, low, high, nodes;
    };
    const std::string step_column = plot_of(rows.front()).step;
    const std::string low = column + "_low";
    const std::string high = column + "_high";
    std::map<std::optional<double>, Step> steps;
    for (const RowView& row : rows) {
      if (!row.real(column)) continue;
      Step& step = steps[!swept_.empty() ? x_of(row) : row.real(step_column)];
      step.x.add(swept_.empty() ? row.moments(plot_.x) : Moments{row.count(), *x_of(row)});
      step.y.add(row.moments(column));
      step.low.add(row.moments(low));
      step.high.add(row.moments(high));
      step.nodes.add(row.moments("nodes"));
    }
    std::size_t most = 0;
    std::optional<double> usual_top;
    const auto top = [](const Step& step) { return step.y.mean + step.y.sd(); };
    for (const auto& [key, step] : steps) {
      most = std::max(most, step.y.count);
      if (step.nodes.mean >= kFewestNodesLeft)
        usual_top = std::max(usual_top.value_or(top(step)), top(step));
    }
    std::vector<Point> found;
    for (const auto& [key, step] : steps) {
      const auto& [x, y, lows, highs, nodes] = step;
      // A bin that few realizations reach would show only their luck.
      if (!plot_.levels.empty() && 2 * y.count < most) continue;
      if (table_ == "attack" && usual_top && top(step) > *usual_top) {
        has_spikes_ = true;
        continue;
      }
      Point& point = found.emplace_back(Point{x.mean, y.mean, y.mean - y.sd(), y.mean + y.sd()});
      if (log && y.sd() > 0) point.low = y.mean * y.mean / point.high;
      if (column != "assortativity") point.low = std::max(point.low, 0.0);
      if (column == "giant_fraction" || column == "demand_served" || column == "greedy_success")
        point.high = std::min(point.high, 1.0);
      if (y.count == 1 && lows.count == 1 && highs.count == 1)
        point = {x.mean, y.mean, lows.mean, highs.mean};
    }
    return thinned(std::move(found), kMostPoints);
  }

  // Where the plotted form drops the theory, as binning does, it comes from the table as saved.
  std::vector<Point> theory(const std::vector<RowView>& rows, const std::string& y) const {
    std::vector<RowView> own = rows;
    if (!rows.front().table->find(y + "_theory") && saved_.tables.at(table_).find(y + "_theory") &&
        saved_.plotted.contains(table_)) {
      own = selected(table_, false);
      std::erase_if(own,
                    [&](const RowView& row) { return row.network() != rows.front().network(); });
    }
    if (own.empty()) return {};
    std::vector<Point> line = points(own, y + "_theory");
    for (Point& point : line) point.low = point.high = point.y;
    return line;
  }

  Axis x_axis(bool log) const {
    return {swept_.empty()      ? words_for(plot_.x)
            : swept_ == "nodes" ? "nodes N"
                                : in_words(swept_),
            log};
  }

  std::string y_label(const std::string& y) const {
    for (const auto& [trace, rows] : traces_) {
      if (y == "diameter" && !rows.front().text("diameter_is").empty())
        return "diameter (lower bound)";
    }
    return words_for(y);
  }

  // Where there are few networks, each keeps one colour through the whole report.
  std::size_t colour_of(std::size_t group) const {
    List all;
    for (const SavedNetwork& network : saved_.networks) {
      if (place_in(all, network.pooled_label(swept_)) == kDistinctColours) return group;
    }
    return place_in(all, groups_[group]);
  }

  Curve curve(const Trace& trace, std::vector<Point> line) const {
    Curve curve{.points = std::move(line), .mark = Mark::points};
    if (plot_.joined || groups_.size() > kMostUnjoined)
      curve.mark = curve.points.size() <= kMostSymbols ? Mark::line_points : Mark::line;
    if (!plot_.levels.empty()) {
      const auto rank = std::distance(levels_.begin(), levels_.find(trace.level));
      curve.label = fmt::format("{} {}", words_for(plot_.levels), rounded(trace.level));
      curve.style = ranked_style(rank, levels_.size());
      return curve;
    }
    const bool by_group = !split_groups_ && (groups_.size() > 1 || variants_.front().empty());
    if (by_group) curve.label = groups_[trace.group];
    if (!split_variants_) extend(curve.label, variants_[trace.variant]);
    const bool by_network = by_group && (groups_.size() > 1 || variants_.size() == 1);
    curve.style = nth_style(by_network ? colour_of(trace.group) : trace.variant);
    if (by_group && !split_variants_ && variants_.size() > 1)
      curve.style->dash = curve.style->symbol = trace.variant;
    return curve;
  }

  std::string panel_title(const Trace& trace) const {
    const bool lone = groups_.size() == 1 && !variants_.front().empty();
    std::string title = split_groups_ || lone ? groups_[trace.group] : "";
    if (split_variants_) extend(title, variants_[trace.variant]);
    return title;
  }

  std::vector<Panel> panels(const std::string& y) const {
    const std::string_view log =
        description_.contains("log") ? description_.text("log") : plot_.log;
    bool log_y = log == "y" || log == "both";
    // A sweep keeps all its points, so a metric that is not always positive gets a linear axis.
    for (const auto& [trace, rows] : traces_) {
      if (!swept_.empty() && std::ranges::any_of(points(rows, y), [](Point p) { return p.y <= 0; }))
        log_y = false;
    }
    std::map<std::pair<std::size_t, std::size_t>, Panel> by_part;
    for (const auto& [trace, rows] : traces_) {
      std::vector<Point> line = points(rows, y, log_y);
      if (line.empty()) continue;
      Panel& panel =
          by_part[{split_groups_ ? trace.group : 0, split_variants_ ? trace.variant : 0}];
      if (panel.curves.empty())
        panel = {panel_title(trace), x_axis(log == "x" || log == "both"), {y_label(y), log_y}};
      panel.curves.insert(std::ranges::find(panel.curves, Mark::guide, &Curve::mark),
                          curve(trace, std::move(line)));
      if (std::vector<Point> known = theory(rows, y); !known.empty())
        panel.curves.push_back({"theory", std::move(known), Mark::guide, kTheory});
    }
    std::vector<Panel> found;
    for (auto& [part, panel] : by_part) {
      if (swept_ == "nodes" && !kind_.empty() && panel.x.log && panel.y.log) add_fits(panel);
      if (description_.contains("slope")) add_guide(panel, description_.real("slope"));
      found.push_back(std::move(panel));
    }
    return found;
  }

  const Saved& saved_;
  const Values& description_;
  std::string table_;
  std::string_view kind_;  // of its analysis; the timings have none
  Plot plot_;
  std::string swept_;  // the parameter along x, if one is
  List groups_;
  List variants_;
  std::set<double> levels_;
  std::map<Trace, std::vector<RowView>> traces_;
  std::string remark_;
  bool split_groups_ = false;  // into panels of their own
  bool split_variants_ = false;
  mutable bool has_spikes_ = false;  // among the points that were asked for
};

}  // namespace

Figure chart(const Saved& saved, const Values& description) {
  return Chart(saved, description).figure();
}

bool takes(const Values& description, const SavedNetwork& network) {
  return lists(description, "networks", network.name) ||
         lists(description, "networks", network.cohort);
}

std::string variant_of(const Saved& saved, std::string_view kind, const RowView& row) {
  const TableSchema* first = kind.empty() ? nullptr : &find_table(kind).second;
  std::string variant =
      variant_in(first != nullptr && first->plot != nullptr ? first->plot({}) : Plot{}, row);
  extend(variant, analysis_of(saved, kind, row));
  return variant;
}

}  // namespace netfray::report
