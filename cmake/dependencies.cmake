# Sets netfray_libraries. scripts/packages installs all of these on Debian and Ubuntu.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED) # its own CMake package needs its tools installed too
set(netfray_libraries
  Threads::Threads fmt::fmt ZLIB::ZLIB OpenSSL::Crypto pugixml::pugixml ${CSV_LIBRARY} ${ZIP_LIBRARY})

foreach(header CLI/CLI.hpp nlohmann/json.hpp Random123/philox.h boost/math/policies/policy.hpp
               kainjow/mustache.hpp csv.h zip.h)
  string(MAKE_C_IDENTIFIER "INCLUDE_${header}" folder)
  find_path(${folder} ${header} REQUIRED)
  include_directories(SYSTEM ${${folder}})
endforeach()
