#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "report/charts.hpp"
#include "report/wording.hpp"

namespace netfray::report {

/// Adds the item if it is new.
inline std::size_t place_in(List& list, const std::string& item) {
  const std::size_t place = std::ranges::find(list, item) - list.begin();
  if (place == list.size()) list.push_back(item);
  return place;
}

/// Which networks make which curve. Where there are too many: only the largest of each sweep over
/// N; then files pooled by cohort; then an even choice.
class Grouping {
 public:
  /// `swept` is the parameter along x, if one is.
  Grouping(const Saved& saved, const std::vector<RowView>& rows, std::string_view swept) {
    std::map<std::size_t, std::string> labels;
    for (const RowView& row : rows) {
      const SavedNetwork& network = saved.networks[row.network()];
      if (!labels.contains(row.network())) labels[row.network()] = network.pooled_label(swept);
      if (!network.pool.empty()) remark = "A group's mean and spread are over its subjects.";
    }
    const auto distinct = [&] {
      std::map<std::string, std::size_t> places;
      for (const auto& [network, label] : labels) places.try_emplace(label, places.size());
      return places;
    };
    if (distinct().size() > kMostCurves && swept != "nodes") keep_largest(saved, labels);
    if (distinct().size() > kMostCurves) pool_files(saved, labels);
    const std::map<std::string, std::size_t> places = distinct();
    const std::size_t stride = (places.size() + kMostCurves - 1) / kMostCurves;
    if (stride > 1)
      extend(remark, fmt::format("Of {} networks, one in {} is shown.", places.size(), stride),
             " ");
    for (const auto& [network, label] : labels) {
      if (places.at(label) % stride == 0) group_of[network] = place_in(names, label);
    }
  }

  List names;
  std::map<std::size_t, std::size_t> group_of;  ///< for each network that is shown
  std::string remark;                           ///< for the caption

 private:
  void keep_largest(const Saved& saved, std::map<std::size_t, std::string>& labels) {
    std::map<std::string, double> largest;
    for (const auto& [n, label] : labels) {
      const SavedNetwork& network = saved.networks[n];
      if (!network.sweeps("nodes")) continue;
      largest[network.name] = std::max(largest[network.name], network.parameters.real("nodes"));
      remark = "Of a sweep over N, only the largest size is shown.";
    }
    std::erase_if(labels, [&](const auto& entry) {
      const SavedNetwork& network = saved.networks[entry.first];
      return network.sweeps("nodes") && network.parameters.real("nodes") < largest[network.name];
    });
  }

  void pool_files(const Saved& saved, std::map<std::size_t, std::string>& labels) {
    std::map<std::string, std::vector<std::size_t>> cohorts;
    for (const auto& [n, label] : labels) {
      if (saved.networks[n].model.empty() && saved.networks[n].pool.empty())
        cohorts[saved.networks[n].cohort].push_back(n);
    }
    bool pooled = false;
    for (const auto& [cohort, members] : cohorts) {
      if (members.size() <= (cohort.empty() ? kMostCurves / 2 : 1)) continue;
      std::string label = cohort;
      extend(label, fmt::format("{} networks", members.size()), ": ");
      for (const std::size_t n : members) labels[n] = label;
      pooled = true;
    }
    if (pooled) extend(remark, "A cohort's mean and spread are over all its networks.", " ");
  }
};

}  // namespace netfray::report
