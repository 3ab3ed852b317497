#pragma once

#include <fmt/format.h>

#include "netfray/error.hpp"

namespace netfray {

/// Throws InputError.
template <class... Parts>
[[noreturn]] void refuse(fmt::format_string<Parts...> message, Parts&&... parts) {
  throw InputError(fmt::format(message, std::forward<Parts>(parts)...));
}

/// Makes the call, and puts the place in front of any InputError's message.
template <class Call>
auto at_place(const std::string& place, Call call) {
  try {
    return call();
  } catch (const InputError& error) {
    if (place.empty()) throw;
    refuse("{}: {}", place, error.what());
  }
}

}  // namespace netfray
