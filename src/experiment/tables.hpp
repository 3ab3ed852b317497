#pragma once

#include <span>

#include "experiment/plan.hpp"
#include "netfray/experiment.hpp"
#include "results/record.hpp"

namespace netfray {

/// The tidy tables, and a NAME_summary of each that has one. Takes a record for each unit.
decltype(Results::tables) gather_tables(const Plan& plan, std::span<const Record> records);

/// One row for each value of the keys. A number x gives x_mean, x_sd and x_count over the rows
/// where it is defined; text gives its commonest value.
Table summarize(const Table& table, const List& keys);

}  // namespace netfray
