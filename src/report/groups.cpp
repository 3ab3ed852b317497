#include "report/groups.hpp"

#include <algorithm>

namespace netfray::report {

std::vector<Group> groups_of(const Saved& saved, const std::string& table, std::string_view kind) {
  const auto gather = [&](bool pooled) {
    std::vector<Group> groups;
    std::map<std::tuple<std::size_t, std::string, std::string>, std::size_t> places;
    for (const RowView& row : saved.rows(table)) {
      const SavedNetwork& network = saved.networks[row.network()];
      const bool joins = (pooled && network.model.empty()) || !network.pool.empty();
      const std::string label = !joins || !network.pool.empty() ? network.pooled_label()
                                : network.cohort.empty()        ? "all files"
                                                                : network.cohort;
      const std::string variant = variant_of(saved, kind, row);
      const auto [place, is_new] =
          places.try_emplace({joins ? SIZE_MAX : row.network(), label, variant}, groups.size());
      if (is_new) groups.push_back({label, variant});
      groups[place->second].rows.push_back(row);
    }
    return groups;
  };
  std::vector<Group> groups = gather(false);
  const bool named = std::ranges::none_of(saved.networks, [](const SavedNetwork& network) {
    return network.model.empty() && network.cohort.empty();
  });
  const bool many = saved.networks.size() > kMostCurves && (named || groups.size() > kMostRows);
  return many ? gather(true) : groups;
}

}  // namespace netfray::report
