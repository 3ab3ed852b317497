#include "netfray/version.hpp"

namespace netfray {

std::string_view version() { return NETFRAY_VERSION; }

}  // namespace netfray
