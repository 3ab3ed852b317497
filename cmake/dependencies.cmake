# Sets netfray_libraries. scripts/packages installs all of these on Debian and Ubuntu.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
set(netfray_libraries Threads::Threads)

# Static where the system has that, so that the program and the wheel need nothing beside them.
foreach(library minizip pugixml md z)
  find_library(STATIC_${library} NAMES lib${library}.a ${library} REQUIRED)
  list(APPEND netfray_libraries ${STATIC_${library}})
endforeach()

foreach(header CLI/CLI.hpp nlohmann/json.hpp Random123/philox.h boost/math/policies/policy.hpp
               kainjow/mustache.hpp minizip/unzip.h pugixml.hpp sha2.h stb/stb_truetype.h zlib.h)
  string(MAKE_C_IDENTIFIER "INCLUDE_${header}" folder)
  find_path(${folder} ${header} REQUIRED)
  include_directories(SYSTEM ${${folder}})
endforeach()

# The font of the PDFs, as a string literal for src/report/font.cpp.
find_file(NETFRAY_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF fonts)
set(generated ${PROJECT_BINARY_DIR}/generated)
if(${NETFRAY_FONT} IS_NEWER_THAN ${generated}/font.inc)
  file(READ ${NETFRAY_FONT} digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escapes ${digits})
  file(WRITE ${generated}/font.inc "\"${escapes}\"\n")
endif()

# The terms of what ends up inside the program, where the system keeps them.
set(netfray_notices "")
foreach(package fonts-dejavu-core libcli11-dev libfmt-dev libkainjow-mustache-dev libmd-dev
                libminizip-dev libpugixml-dev librandom123-dev libstb-dev nlohmann-json3-dev zlib1g-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    configure_file(/usr/share/doc/${package}/copyright notices/${package}.txt COPYONLY)
    list(APPEND netfray_notices ${PROJECT_BINARY_DIR}/notices/${package}.txt)
  endif()
endforeach()
