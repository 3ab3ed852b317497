# `cmake --install` gives the program, the library with its headers, the configs and the manual.
# `cpack` puts the same in a .deb.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(netfray::netfray ALIAS netfray)
set_target_properties(netfray_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS netfray_program)
install(TARGETS netfray EXPORT netfray INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/netfray TYPE INCLUDE)
# The program looks for these from bin/. A user's downloads, in configs/data/, stay out.
set(without_data REGEX "/configs/data$" EXCLUDE)
install(DIRECTORY configs DESTINATION share/netfray ${without_data})
install(DIRECTORY docs/ examples TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)
install(FILES ${netfray_notices} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices)

# The program writes these itself.
function(install_printed file folder)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET netfray_program POST_BUILD
      COMMAND netfray_program ${ARGN} > ${generated}/${file})
    install(FILES ${generated}/${file} DESTINATION ${folder})
  endif()
endfunction()
install_printed(netfray.1 ${CMAKE_INSTALL_MANDIR}/man1 man)
install_printed(netfray ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
install_printed(_netfray ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions completion zsh)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/netfray)
set(cuda_runtime CUDA::cudart_static)
if(CMAKE_CUDA_RUNTIME_LIBRARY STREQUAL "Shared")
  set(cuda_runtime CUDA::cudart)
endif()
configure_file(cmake/netfrayConfig.cmake.in netfrayConfig.cmake @ONLY)
write_basic_package_version_file(netfrayConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT netfray NAMESPACE netfray:: FILE netfrayTargets.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/netfrayConfig.cmake
  ${PROJECT_BINARY_DIR}/netfrayConfigVersion.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The netfray maintainers" CACHE STRING "The .deb's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "robustness and hidden geometry of networks")
  set(CPACK_PACKAGE_DESCRIPTION "Measures how a network stands up to failures and attacks, and\n\
whether a hidden geometry shapes it. Holds the program and the C++ library.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # For linking the library, and for running a figure's script.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libmd-dev, libminizip-dev, libpugixml-dev, zlib1g-dev, gnuplot")
  include(CPack)
endif()
