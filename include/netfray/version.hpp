#pragma once

#include <string_view>

namespace netfray {

std::string_view version();

}  // namespace netfray
