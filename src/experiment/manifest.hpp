#pragma once

#include <span>
#include <string>

#include "experiment/resources.hpp"
#include "results/record.hpp"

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

}  // namespace netfray
