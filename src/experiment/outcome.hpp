#pragma once

// From the records of units to a run's tables and manifest.

#include <span>
#include <string>

#include "experiment/plan.hpp"
#include "experiment/resources.hpp"
#include "netfray/experiment.hpp"
#include "results/output.hpp"

namespace netfray {

/// Record::log. The units of one realization share its `draw_seconds`.
std::string unit_log(const Unit& unit, const HeldNetwork& network, const Backend& backend,
                     double draw_seconds, double seconds);

std::string make_manifest(const Plan& plan, std::span<const Record> records, const Results& results,
                          const Resources& resources, const Team& team, double seconds);

/// The tidy tables, and a NAME_summary of each that has one. Takes a record for each unit.
decltype(Results::tables) gather_tables(const Plan& plan, std::span<const Record> records);

}  // namespace netfray
