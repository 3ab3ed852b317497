#pragma once

#include "netfray/schema.hpp"

namespace netfray {

/// One row for each value of `keys`; the schema's other keys may vary, and give their mean. A
/// number x gives x_mean, x_sd and x_count over the rows where it is defined; text gives its
/// commonest value.
Table summarize(const Table& table, const TableSchema& schema, const List& keys);

}  // namespace netfray
