#pragma once

#include <span>

#include "experiment/plan.hpp"
#include "netfray/experiment.hpp"
#include "results/record.hpp"

namespace netfray {

/// The tidy tables, and a NAME_summary of each that has one. Takes a record for each unit.
decltype(Results::tables) gather_tables(const Plan& plan, std::span<const Record> records);

}  // namespace netfray
