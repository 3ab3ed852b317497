#pragma once

// netfray's own CSV files, read back. Both functions throw InputError.

#include <filesystem>
#include <functional>

#include "netfray/parameters.hpp"
#include "netfray/table.hpp"

namespace netfray::report {

/// Gives `take` some rows at a time, which it may change or keep. In the columns `texts`, a name
/// such as 007 stays as it is.
void read_rows(const std::filesystem::path& file, List texts,
               const std::function<void(Table&)>& take);

Table read_table(const std::filesystem::path& file, List texts = {});

}  // namespace netfray::report
