#pragma once

#include <string>
#include <string_view>

#include "results/output.hpp"

namespace netfray {

/// A finished unit.
struct Record {
  Output output{};
  /// For the manifest, as JSON: the drawn network's facts, and how long it all took.
  std::string log{};
};

/// As CBOR, which keeps every bit of a real and every byte of a name.
std::string encode(const Record& record);
Record decode(std::string_view bytes);

}  // namespace netfray
