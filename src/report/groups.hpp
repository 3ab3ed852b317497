#pragma once

#include "report/charts.hpp"

namespace netfray::report {

/// Of a table in the page.
inline constexpr std::size_t kMostRows = 60;

/// The rows that one number is a mean over.
struct Group {
  std::string network;
  std::string variant;
  std::vector<RowView> rows{};
};

/// By network and strategy, in the table's order. Many files are pooled if they are in
/// named cohorts, or would not fit.
std::vector<Group> groups_of(const Saved& saved, const std::string& table, std::string_view kind);

}  // namespace netfray::report
