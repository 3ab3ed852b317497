#pragma once

#include "report/saved.hpp"

namespace netfray::report {

/// Of the methods that gave these results, each once.
std::vector<Citation> citations_of(const Saved& saved);

}  // namespace netfray::report
