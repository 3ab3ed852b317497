#pragma once

// From the records of units to a run's tables and manifest.

#include <span>
#include <string>

#include "experiment/plan.hpp"
#include "experiment/resources.hpp"
#include "netfray/experiment.hpp"
#include "results/output.hpp"

namespace netfray {

struct Timing {
  double draw_seconds = 0;  ///< shared by the units of one realization
  double seconds = 0;
};

/// Record::log.
std::string unit_log(const Unit& unit, const HeldNetwork& network, const Backend& backend,
                     Timing timing);

std::string make_manifest(const Plan& plan, std::span<const Record> records, const Results& results,
                          const Resources& resources, const Team& team, double seconds);

/// The tidy tables, and a NAME_summary of each that has one. Takes a record for each unit.
decltype(Results::tables) gather_tables(const Plan& plan, std::span<const Record> records);

}  // namespace netfray
