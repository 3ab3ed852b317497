#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "report/findings.hpp"
#include "report/grouping.hpp"

namespace netfray::report {
namespace {

constexpr std::size_t kMostCritical = 10;

// A table for each network and analysis, of the first rows that its first realization has. add()
// takes one of those.
std::vector<Finding> lists_of(const Saved& saved, const std::string& table,
                              const std::function<void(Finding&, const RowView&)>& add) {
  std::map<std::pair<std::size_t, std::string>, Finding> lists;
  const auto take = [&](const Table& part) {
    for (const RowView& row : rows_of(part)) {
      const std::pair key(row.network(), variant_of(saved, table, row));
      if (row.real("realization") != 1 || !saved.networks[row.network()].pool.empty() ||
          (lists.size() == kMostCurves && !lists.contains(key)) ||
          lists[key].rows.size() == kMostCritical)
        continue;
      Finding& finding = lists[key];
      add(finding, row);
      const SavedNetwork& network = saved.networks[row.network()];
      if (const std::string paths = row.text(kPathsColumn); !paths.empty())
        finding.note += ", by " + paths;
      if (network.realizations > 1 && !network.model.empty())
        finding.note += ", in the first realization";
      finding.note += fmt::format(". {}.csv has all rows.", table);
    }
  };
  if (saved.tables.contains(table)) saved.for_each_realization(table, take);
  std::vector<Finding> found;
  found.reserve(lists.size());
  for (auto& [key, finding] : lists) found.push_back(std::move(finding));
  return found;
}

std::vector<Finding> most_critical(const Saved& saved) {
  return lists_of(saved, "vulnerability", [&](Finding& finding, const RowView& row) {
    const std::string what = ranked_things(saved.analysis("vulnerability", row));
    finding.title =
        fmt::format("The most critical {}s of {}", what, saved.networks[row.network()].label());
    finding.note = "The efficiency lost with each alone";
    finding.header = {"rank", what == "disk" ? "centre" : what, "efficiency lost"};
    finding.rows.push_back({std::to_string(finding.rows.size() + 1), item_of(row),
                            rounded(row.real("efficiency_drop").value_or(0))});
    if (!row.real("removed")) return;
    finding.header.emplace_back("nodes");
    finding.rows.back().push_back(row.text("removed"));
  });
}

std::vector<Finding> repair_plans(const Saved& saved) {
  return lists_of(saved, "repair", [&](Finding& finding, const RowView& row) {
    if (row.text("repair_by") != "efficiency_greedy" || row.real("repaired") == 0) return;
    finding.title =
        fmt::format("What to repair first in {}, after {} damage",
                    saved.networks[row.network()].label(), in_words(row.text("strategy")));
    finding.note = "Each raises the efficiency most";
    finding.header = {"step", row.text("source").empty() ? "node" : "link"};
    finding.rows.push_back({row.text("repaired"), item_of(row)});
  });
}

std::vector<Finding> new_links(const Saved& saved) {
  return lists_of(saved, "reinforce", [&](Finding& finding, const RowView& row) {
    finding.title = "The best new links for " + saved.networks[row.network()].label();
    finding.note = "Each raises the efficiency most, given those before it";
    finding.header = {"step", "link", "efficiency gained"};
    finding.rows.push_back(
        {row.text("added"), item_of(row), rounded(row.real("efficiency_gain").value_or(0))});
  });
}

// The drops of one analysis over all subjects.
struct PooledDrops {
  std::string what;
  List groups{};
  std::vector<double> networks{};                     // by group
  std::map<std::string, std::vector<double>> sums{};  // by item, then by group
};

// What a subject lacks, such as a link, costs it nothing.
Finding pooled_ranking(const PooledDrops& drops) {
  const auto mean = [&](const std::vector<double>& sums) {
    return std::accumulate(sums.begin(), sums.end(), 0.0) /
           std::accumulate(drops.networks.begin(), drops.networks.end(), 0.0);
  };
  std::vector<std::pair<std::string, std::vector<double>>> items(drops.sums.begin(),
                                                                 drops.sums.end());
  std::ranges::stable_sort(items, std::greater(),
                           [&](const auto& item) { return mean(item.second); });
  items.resize(std::min(items.size(), kMostCritical));
  Finding finding{fmt::format("The most critical {}s, over all subjects", drops.what),
                  "The mean efficiency lost with each alone, over subjects and any thresholds. "
                  "vulnerability_summary.csv has each group and threshold.",
                  {"rank", drops.what, "all"}};
  const std::size_t shown =
      drops.groups.size() > 1 ? std::min(drops.groups.size(), kMostCurves) : 0;
  finding.header.insert(finding.header.end(), drops.groups.begin(),
                        drops.groups.begin() + static_cast<long>(shown));
  for (auto& [item, sums] : items) {
    List& row = finding.rows.emplace_back(
        List{std::to_string(finding.rows.size() + 1), item, rounded(mean(sums))});
    sums.resize(drops.groups.size());
    for (std::size_t g = 0; g < shown; ++g) row.push_back(rounded(sums[g] / drops.networks[g]));
  }
  return finding;
}

std::vector<Finding> pooled_rankings(const Saved& saved) {
  std::map<std::string, PooledDrops> by_analysis;
  std::set<std::pair<std::string, std::size_t>> counted;
  for (const RowView& row : saved.rows("vulnerability")) {
    const std::string& pool = saved.networks[row.network()].pool;
    if (pool.empty()) continue;
    const std::string analysis = row.text("analysis");
    PooledDrops& drops =
        by_analysis
            .try_emplace(analysis, PooledDrops{ranked_things(saved.analysis("vulnerability", row))})
            .first->second;
    const std::size_t group = place_in(drops.groups, pool);
    drops.networks.resize(drops.groups.size());
    drops.networks[group] += counted.emplace(analysis, row.network()).second ? 1 : 0;
    std::vector<double>& sums = drops.sums[item_of(row)];
    sums.resize(drops.groups.size());
    sums[group] += row.real("efficiency_drop").value_or(0);
  }
  std::vector<Finding> found;
  found.reserve(by_analysis.size());
  for (const auto& [analysis, drops] : by_analysis) found.push_back(pooled_ranking(drops));
  return found;
}

}  // namespace

std::string ranked_things(const Values& analysis) {
  return analysis.contains("disk")        ? "disk"
         : analysis.contains("group_by")  ? "group"
         : analysis.is("remove", "links") ? "link"
                                          : "node";
}

std::string item_of(const RowView& row) {
  if (row.text("source").empty()) return row.text(row.text("node").empty() ? "group" : "node");
  return row.text("source") + (row.text(kPathsColumn).starts_with("directed") ? " → " : " – ") +
         row.text("target");
}

std::vector<Finding> rankings_of(const Saved& saved) {
  std::vector<Finding> all;
  for (const auto lists : {pooled_rankings, most_critical, repair_plans, new_links})
    std::ranges::move(lists(saved), std::back_inserter(all));
  return all;
}

}  // namespace netfray::report
