#pragma once

// From saved results to figures. A description has the keys of figure_parameters().

#include "report/figure.hpp"
#include "report/saved.hpp"

namespace netfray::report {

/// More curves than this cannot be told apart.
inline constexpr std::size_t kMostCurves = 12;

/// The values against null models that a study usually reports.
inline constexpr const char* kNormalized[] = {"global_efficiency_normalized",
                                              "local_efficiency_normalized",
                                              "clustering_normalized",
                                              "path_length_normalized",
                                              "small_worldness",
                                              "weighted_global_efficiency_normalized",
                                              "weighted_local_efficiency_normalized",
                                              "weighted_clustering_normalized",
                                              "weighted_path_length_normalized",
                                              "weighted_small_worldness"};

/// The config's own figures, and the usual ones for each table that those leave out. One that the
/// results have no data for has no panels.
std::vector<Figure> figures_of(const Saved& saved, List& warnings);

/// Curves from one table, as means over realizations.
Figure chart(const Saved& saved, const Values& description);

/// At most this many, evenly spaced, with the first and the last.
template <class Item>
std::vector<Item> thinned(std::vector<Item> items, std::size_t most) {
  if (items.size() <= most) return items;
  for (std::size_t i = 0; i < most; ++i) items[i] = items[i * (items.size() - 1) / (most - 1)];
  items.resize(most);
  return items;
}

/// Whether the description's "networks" has this one, or is absent.
bool takes(const Values& description, const SavedNetwork& network);

/// A row's strategy, and its analysis where that has a name or is not the first of its kind.
std::string variant_of(const Saved& saved, std::string_view kind, const RowView& row);

}  // namespace netfray::report
