#pragma once

// The tables of the page.

#include "report/saved.hpp"

namespace netfray::report {

struct Finding {
  std::string title{};
  std::string note{};
  List header{};
  std::vector<List> rows{};
  std::string file{};  ///< where the report saves `data`, if it has worked out numbers of its own
  Table data{};
};

/// The networks and the analyses.
std::vector<Finding> what_was_run(const Saved& saved);

/// The key numbers, in those tables that have any rows.
std::vector<Finding> findings_of(const Saved& saved);

/// Those of them that name nodes and links: the most critical, what to repair, and what to add.
std::vector<Finding> rankings_of(const Saved& saved);

/// What a vulnerability analysis ranks: "node", "link", "group" or "disk".
std::string ranked_things(const Values& analysis);

/// The node or link of a row, or else its group.
std::string item_of(const RowView& row);

/// The config's "published" values beside ours. Adds a warning for each that we have none for.
Finding against_published(const Saved& saved, List& warnings);

/// With no more rows than a page can hold, and a note if some were left out.
Finding cut_short(Finding finding);

}  // namespace netfray::report
