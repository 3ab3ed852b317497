#pragma once

#include "report/saved.hpp"

namespace netfray::report {

/// What the results come to, in a few sentences.
List answer_of(const Saved& saved);

}  // namespace netfray::report
