#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "netfray/metrics.hpp"
#include "report/charts.hpp"
#include "report/groups.hpp"
#include "report/power_law.hpp"
#include "report/wording.hpp"

namespace netfray::report {
namespace {

constexpr std::size_t kMostSideBySide = 6;

std::string summary(std::span<const RowView> rows, const std::string& column) {
  const Moments all = moments(rows, column);
  if (all.count == 0) return "–";
  std::string text = with_spread(all.mean, all.sd());
  if (all.count < count_of(rows)) text += fmt::format(" ({} of {})", all.count, count_of(rows));
  if (rows[0].text(column + "_is") == "lower bound") return "≥ " + text;
  const std::optional<double> low = rows[0].real(column + "_low");
  const std::optional<double> high = rows[0].real(column + "_high");
  if (count_of(rows) == 1 && low && high && *low < *high)
    text += fmt::format(" [{}, {}]", rounded(*low), rounded(*high));
  return text;
}

// Whether these rows followed directions and lengths. Empty for the results of release 0.1.0.
std::string paths_of(std::span<const RowView> rows) {
  std::set<std::string> kinds;
  for (const RowView& row : rows) kinds.insert(row.text(kPathsColumn));
  std::string text;
  for (const std::string& kind : kinds) extend(text, kind);
  return text;
}

// The finding has a row for each group.
void add_paths(Finding& finding, const std::vector<Group>& groups) {
  if (groups.empty() || paths_of(groups[0].rows).empty()) return;
  finding.header.emplace_back(kPathsColumn);
  for (std::size_t g = 0; g < groups.size(); ++g)
    finding.rows[g].push_back(paths_of(groups[g].rows));
}

Finding transposed(Finding finding) {
  std::vector<List> columns(finding.header.size());
  finding.rows.insert(finding.rows.begin(), finding.header);
  for (const List& row : finding.rows) {
    for (std::size_t c = 0; c < row.size(); ++c) columns[c].push_back(row[c]);
  }
  finding.header = columns.front();
  finding.header.front().clear();
  finding.rows.assign(columns.begin() + 1, columns.end());
  return finding;
}

Finding key_numbers(const Saved& saved) {
  Finding finding{"Key numbers", "Of the intact networks, from measure.csv.", {"network"}};
  const std::vector<Group> groups = groups_of(saved, "measure", "measure");
  if (groups.empty()) return finding;
  List columns;
  for (const Metric& metric : metrics()) {
    if (!metric.name.ends_with("_original_n") && groups[0].rows[0].table->find(metric.name))
      columns.emplace_back(metric.name);
  }
  std::ranges::copy_if(kNormalized, std::back_inserter(columns), [&](const char* column) {
    return groups[0].rows[0].table->find(column).has_value();
  });
  std::ranges::transform(columns, std::back_inserter(finding.header), in_words);
  for (const auto& [network, variant, rows] : groups) {
    List& row = finding.rows.emplace_back(List{network});
    extend(row[0], variant);
    for (const std::string& column : columns) row.push_back(summary(rows, column));
  }
  add_paths(finding, groups);
  if (std::ranges::any_of(
          groups, [](const Group& group) { return paths_of(group.rows).ends_with("lengths"); }))
    extend(finding.note, "Only the weighted metrics follow the lengths; the others count hops.",
           " ");
  return groups.size() <= kMostSideBySide ? transposed(finding) : finding;
}

Finding slopes(const Saved& saved) {
  Finding finding{.title = "Growth with N",
                  .note =
                      "The exponent s of a power law N^s, by least squares through the logarithms "
                      "of the means at each size, ± its standard error. A logarithm shows as a "
                      "small exponent, about 1 / ln N.",
                  .header = {"network"},
                  .file = "slopes",
                  .data = {{"network", "metric", "slope", "standard_error", "sizes"}}};
  std::map<std::string, std::size_t> places;
  for (const Metric& metric : metrics()) {
    const std::string name(metric.name);
    if (name.ends_with("_original_n")) continue;
    const Values description{{"table", std::string("measure")}, {"y", List{name}}};
    for (const Panel& panel : chart(saved, description).panels) {
      for (const Curve& curve : panel.curves) {
        const std::optional<PowerLaw> law = fit_power_law(curve.points);
        if (!law) continue;
        std::string label = panel.title;
        extend(label, curve.label);
        if (finding.header.back() != in_words(name)) finding.header.push_back(in_words(name));
        if (places.try_emplace(label, finding.rows.size()).second) finding.rows.push_back({label});
        List& row = finding.rows[places[label]];
        row.resize(finding.header.size(), "–");
        row.back() = with_spread(law->slope, law->error.value_or(0));
        finding.data.rows.push_back({label, name, law->slope,
                                     law->error ? Cell(*law->error) : Cell(),
                                     static_cast<std::int64_t>(curve.points.size())});
      }
    }
  }
  for (List& row : finding.rows) row.resize(finding.header.size(), "–");
  return finding;
}

Finding strategies_compared(const Saved& saved) {
  Finding finding{
      "Strategies compared",
      fmt::format(
          "R is the mean, over all removals, of the largest component's share; the strongest "
          "attack "
          "has the least, and stands first. The other columns count the removals that bring the "
          "largest component to a share of the nodes, or halve global efficiency over {}. From "
          "robustness.csv.",
          std::ranges::count(saved.conventions | std::views::keys, "halving") > 0
              ? "the original N"
              : "the nodes that are left"),
      {"network", "strategy", "R", "to 50%", "to 10%", "to 1%", "to half efficiency"}};
  std::vector<Group> groups = groups_of(saved, "robustness", "attack");
  const auto of_links = [&](const Group& group) {
    return saved.analysis("attack", group.rows[0]).is("remove", "links");
  };
  std::ranges::sort(groups, {}, [&](const Group& group) {
    const Moments index = moments(group.rows, "robustness");
    return std::tuple(group.rows[0].network(), of_links(group), index.count == 0, index.mean,
                      group.rows[0].cells);
  });
  for (const Group& group : groups) {
    List& row = finding.rows.emplace_back(
        List{group.network, group.variant + (of_links(group) ? " (links)" : "")});
    for (const char* column : {"robustness", "removed_to_giant_50", "removed_to_giant_10",
                               "removed_to_giant_1", "removed_to_half_efficiency"})
      row.push_back(summary(group.rows, column));
  }
  add_paths(finding, groups);
  return finding;
}

Finding self_similarity(const Saved& saved) {
  Finding finding{
      "Self-similarity",
      "The collapse score is 0 where c(z) is one curve at every threshold or layer. As a rule of "
      "thumb, a "
      "ratio to the score of randomized copies below 0.35 is self-similar, and up to 0.8 weakly "
      "so. Self-similarity neither proves nor excludes a hidden geometry.",
      {"network", "collapse score", "randomized", "ratio", "verdict"}};
  for (const auto& [network, variant, rows] : groups_of(saved, "self_similarity", "renormalize")) {
    std::map<std::string, std::size_t> votes;
    for (const RowView& row : rows)
      votes[row.text("verdict").empty() ? "none: " + row.text("reason") : row.text("verdict")] +=
          row.count();
    std::string verdicts;
    for (const auto& [verdict, count] : votes)
      extend(verdicts, votes.size() == 1 ? verdict : fmt::format("{} ({})", verdict, count), "; ");
    List& row = finding.rows.emplace_back(List{network, summary(rows, "collapse_score"),
                                               summary(rows, "collapse_score_randomized"),
                                               summary(rows, "ratio"), verdicts});
    extend(row[0], variant);
  }
  return finding;
}

Finding embeddings(const Saved& saved) {
  constexpr std::pair<const char*, const char*> kColumns[] = {
      {"nodes", "nodes"},
      {"beta", "β"},
      {"mu", "μ"},
      {"log_likelihood", "log-likelihood"},
      {"clustering_degree_ge2", "clustering (k ≥ 2)"},
      {"twin_clustering", "that of its twins"},
      {"greedy_success", "greedy success"},
      {"greedy_stretch", "greedy stretch"},
      {"hidden_auc", "AUC of hidden links"},
      {"hidden_auc_degrees", "that by degrees alone"}};
  Finding finding{"Hidden geometry",
                  "The circle model, fitted to the largest component. A good fit is evidence of a "
                  "geometry, and no proof. From embed.csv.",
                  {"network"}};
  const std::vector<Group> groups = groups_of(saved, "embed", "embed");
  for (const Group& group : groups)
    extend(finding.rows.emplace_back(List{group.network})[0], group.variant);
  for (const auto& [column, title] : kColumns) {
    if (groups.empty() || !groups[0].rows[0].table->find(column)) continue;
    finding.header.emplace_back(title);
    for (std::size_t g = 0; g < groups.size(); ++g)
      finding.rows[g].push_back(summary(groups[g].rows, column));
  }
  return !groups.empty() && groups.size() <= kMostSideBySide ? transposed(finding) : finding;
}

Finding repairs_compared(const Saved& saved) {
  Finding finding{
      "Repairs compared",
      "Recovery is the mean, over the repairs, of the efficiency as a share of the intact "
      "network's. From recovery.csv.",
      {"network", "damage, order of repair", "recovery"}};
  const std::vector<Group> groups = groups_of(saved, "recovery", "repair");
  for (const auto& [network, variant, rows] : groups)
    finding.rows.push_back({network, variant, summary(rows, "recovery")});
  add_paths(finding, groups);
  return finding;
}

// The values, but for those that are the default.
std::string settings(const Values& values, std::span<const Parameter> with_defaults) {
  std::string text;
  for (const auto& [key, value] : values) {
    const auto known = std::ranges::find(with_defaults, key, &Parameter::key);
    if (key != "kind" && key != "name" &&
        (known == with_defaults.end() || known->fallback != value))
      extend(text, key + ": " + show(value), "; ");
  }
  return text;
}

// A sweep is one row.
Finding networks_run(const Saved& saved) {
  Finding finding{.header = {"network", "from", "nodes", "edges", "realizations"}};
  std::vector<std::vector<RowView>> draws(saved.networks.size());
  for (const RowView& row : saved.rows("timings")) draws[row.network()].push_back(row);
  std::vector<std::vector<RowView>> curves(saved.networks.size());
  for (const char* table : {"attack", "renormalize"}) {
    for (const RowView& row : saved.rows(table)) curves[row.network()].push_back(row);
  }
  for (std::size_t n = 0; n < saved.networks.size(); ++n) {
    const SavedNetwork& network = saved.networks[n];
    Values values = network.parameters;
    const std::size_t first = n;
    std::set<std::string> subjects{network.name};
    for (; n + 1 < draws.size(); subjects.insert(saved.networks[++n].name)) {
      const SavedNetwork& next = saved.networks[n + 1];
      if (network.pool.empty() ? network.swept.empty() || next.name != network.name
                               : next.cohort != network.cohort)
        break;
    }
    for (const std::string& key : network.swept) {
      List items;
      for (std::size_t point = first; point <= n; ++point) {
        std::string item = show(saved.networks[point].parameters.at(key));
        std::erase(item, ',');
        if (items.size() <= kMostRows && std::ranges::count(items, item) == 0)
          items.push_back(items.size() < kMostRows ? item : "…");
      }
      values[key] = items;
    }
    const bool one_size = !network.sweeps("nodes");
    if (one_size) values.erase("nodes");
    std::string origin = network.model.empty()
                             ? std::filesystem::path(network.file).filename().string()
                             : "the model " + network.model;
    if (!network.pool.empty())
      origin = fmt::format("{} subjects, such as {}", subjects.size(),
                           origin.empty() ? network.name : origin);
    extend(origin, network.transformed);
    extend(origin, settings(values, {}), "; ");
    for (const std::string& note : network.notes) extend(origin, note, "; ");
    if (const std::string paths = paths_of(curves[n]); !paths.empty())
      extend(
          origin,
          "curves by " + paths +
              (paths.ends_with("lengths") ? ", but in hops for metrics not called weighted" : ""),
          "; ");
    finding.rows.push_back({network.pool.empty() ? network.name : network.cohort, origin,
                            one_size ? summary(draws[n], "nodes") : "swept",
                            first == n              ? summary(draws[n], "edges")
                            : network.swept.empty() ? "various"
                                                    : "swept",
                            std::to_string(count_of(draws[n]))});
  }
  return finding;
}

}  // namespace

Finding cut_short(Finding finding) {
  if (finding.rows.size() <= kMostRows) return finding;
  extend(finding.note,
         fmt::format("These are the first {} of {} rows.", kMostRows, finding.rows.size()), " ");
  finding.rows.resize(kMostRows);
  return finding;
}

std::vector<Finding> what_was_run(const Saved& saved) {
  Finding analyses{.header = {"analysis", "settings that are not the default"}};
  for (const Values& values : saved.config.analyses) {
    std::string name = values.text("kind");
    if (values.contains("name")) extend(name, values.text("name"), ": ");
    analyses.rows.push_back({name, settings(values, analysis_parameters(values.text("kind")))});
  }
  return {cut_short(networks_run(saved)), cut_short(analyses)};
}

std::vector<Finding> findings_of(const Saved& saved) {
  std::vector<Finding> all{slopes(saved),          key_numbers(saved), strategies_compared(saved),
                           self_similarity(saved), embeddings(saved),  repairs_compared(saved)};
  std::ranges::move(rankings_of(saved), std::back_inserter(all));
  std::erase_if(all, [](const Finding& finding) { return finding.rows.empty(); });
  for (Finding& finding : all) finding = cut_short(std::move(finding));
  return all;
}

}  // namespace netfray::report
