#pragma once

// A network's attributes, as what they are asked for. These throw InputError.

#include <vector>

#include "netfray/network.hpp"

namespace netfray {

/// Where no attribute has this very name, one may in another case. Null if there is none.
const Attribute* attribute_called(const Network& network, std::string_view name);

/// The same, but it refuses, naming the nearest.
const Attribute& find_attribute(const Network& network, std::string_view name);

/// By node; NaN for one with no value.
std::vector<double> numbers_of(const Network& network, std::string_view name);

/// The nodes that share each value.
std::map<std::string, std::vector<Count>> groups_of(const Network& network, std::string_view name);

}  // namespace netfray
